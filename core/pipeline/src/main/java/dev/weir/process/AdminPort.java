package dev.weir.process;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ServerTls;
import dev.weir.toolkit.net.BlockingHttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Opens the port on which a process serves its probes, and the REST API if it has one. */
public final class AdminPort {
  // Weir reads its limits from the same system properties as the JDK's own server does.
  private static final String MAX_CONNECTIONS = "jdk.httpserver.maxConnections";
  private static final String MAX_REQUEST_SECONDS = "sun.net.httpserver.maxReqTime";

  private static final int DEFAULT_CONNECTIONS = 1_024;
  private static final int DEFAULT_REQUEST_SECONDS = 60;

  /** A browser sends the cookies of every other application on the same host. */
  private static final int MAX_HEADER_BYTES = 64 << 10;

  private AdminPort() {}

  /** Binds the port. The server serves no request until it is given a handler. */
  public static BlockingHttpServer bind(InetSocketAddress address, @Nullable ServerTls tls) {
    Duration timeout = Duration.ofSeconds(limit(MAX_REQUEST_SECONDS, DEFAULT_REQUEST_SECONDS));
    BlockingHttpServer.Limits limits =
        new BlockingHttpServer.Limits(
            limit(MAX_CONNECTIONS, DEFAULT_CONNECTIONS),
            /* closesExcess= */ true,
            MAX_HEADER_BYTES,
            timeout,
            timeout);
    try {
      return new BlockingHttpServer(address, tls, limits);
    } catch (IOException e) {
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.SETTING, "listen")
          .with(ErrorField.SERVER, address.getHostString() + ":" + address.getPort())
          .with(ErrorField.REASON, "the address is in use, or is not this machine's");
    }
  }

  /** Zero or less turns a limit off. */
  private static int limit(String property, int defaultValue) {
    int value = Integer.getInteger(property, defaultValue);
    return value > 0 ? value : Integer.MAX_VALUE;
  }
}
