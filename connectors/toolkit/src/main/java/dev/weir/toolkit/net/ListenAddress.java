package dev.weir.toolkit.net;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Set;

/** The host and port at which a server listens. */
public record ListenAddress(String host, int port) {
  private static final String RULE = "must be HOST:PORT, such as 127.0.0.1:9090";
  private static final int MAX_PORT = 65_535;
  private static final Set<String> THIS_MACHINE =
      Set.of("localhost", "127.0.0.1", "[::1]", "0.0.0.0", "[::]");

  /** Parses {@code HOST:PORT}. A failure names {@code setting}. */
  public static ListenAddress parse(String text, String setting) {
    try {
      URI uri = new URI(null, text, null, null, null);
      if (uri.getPort() <= MAX_PORT && uri.getPort() >= 0 && uri.getUserInfo() == null) {
        return new ListenAddress(uri.getHost(), uri.getPort());
      }
    } catch (URISyntaxException _) {
      // The rule below helps the user more than the parser's message.
    }
    throw Errors.CONFIGURATION_INVALID.because(RULE).with(ErrorField.SETTING, setting);
  }

  /** Looks the host up, which may block. */
  public InetSocketAddress resolve() {
    return new InetSocketAddress(host, port);
  }

  /** Whether a client of {@code target} would reach this listener, judging by the names alone. */
  public boolean isReachedAt(ListenAddress target) {
    return port == target.port && machine().equals(target.machine());
  }

  /** The failure to report if a server cannot bind this address, its {@code listen} setting. */
  public WeirException cannotListen(Exception cause) {
    return Errors.CONFIGURATION_INVALID
        .causedBy(cause)
        .with(ErrorField.SETTING, "listen")
        .with(ErrorField.SERVER, this)
        .with(ErrorField.REASON, "the port is taken, or the address is not this machine's");
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }

  private String machine() {
    String name = host.toLowerCase(Locale.ROOT);
    return THIS_MACHINE.contains(name) ? "localhost" : name;
  }
}
