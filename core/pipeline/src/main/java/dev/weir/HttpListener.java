package dev.weir;

import dev.weir.process.AdminPort;
import java.util.Properties;

/** The limits on HTTP clients, for a program that embeds Weir. */
public final class HttpListener {
  private HttpListener() {}

  /**
   * Sets the JDK's system properties for the open connections and the time of a request to Weir's
   * defaults, unless they are set. Weir's own port has these limits anyway, so this matters only to
   * a program that also runs the JDK's HTTP server.
   */
  public static void limitClients() {
    Properties properties = System.getProperties();
    properties.putIfAbsent(
        AdminPort.MAX_CONNECTIONS, String.valueOf(AdminPort.DEFAULT_CONNECTIONS));
    properties.putIfAbsent(
        AdminPort.MAX_REQUEST_SECONDS, String.valueOf(AdminPort.DEFAULT_REQUEST_SECONDS));
  }
}
