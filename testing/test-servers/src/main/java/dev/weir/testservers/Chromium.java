package dev.weir.testservers;

import com.sun.security.auth.module.UnixSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Options with which Playwright starts the installed Chromium, so that neither uses the network.
 */
public final class Chromium {
  public static final Map<String, String> PLAYWRIGHT_VARIABLES =
      Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1");

  public static final List<String> ARGUMENTS =
      List.of(
          "--disable-gpu",
          "--disable-quic",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync");

  private Chromium() {}

  public static Path executable() {
    return Stream.of(System.getenv("PATH").split(":", -1))
        .map(folder -> Path.of(folder, "chromium"))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new IllegalStateException("No chromium on the PATH; scripts/test installs it"));
  }

  /** False for root, for whom Chromium starts only without its sandbox. */
  public static boolean hasSandbox() {
    return new UnixSystem().getUid() != 0;
  }
}
