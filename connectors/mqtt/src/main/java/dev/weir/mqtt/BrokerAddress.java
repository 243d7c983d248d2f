package dev.weir.mqtt;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** Where a broker listens. */
record BrokerAddress(String host, int port, boolean secure) {
  private static final int PLAIN_PORT = 1883;
  private static final int TLS_PORT = 8883;
  private static final int MAX_PORT = 65_535;

  static BrokerAddress of(String url) {
    try {
      URI uri = new URI(url);
      if (url.matches("mqtts?://[^/@?#]+/?") && uri.getHost() != null) {
        boolean secure = uri.getScheme().equals("mqtts");
        int port = uri.getPort() >= 0 ? uri.getPort() : secure ? TLS_PORT : PLAIN_PORT;
        if (port > 0 && port <= MAX_PORT) {
          return new BrokerAddress(uri.getHost().toLowerCase(Locale.ROOT), port, secure);
        }
      }
    } catch (URISyntaxException _) {
      // The parser's message could quote a password.
    }
    throw Errors.CONFIGURATION_INVALID
        .because("must be mqtt://host:port or mqtts://host:port, without credentials or a path")
        .with(ErrorField.SETTING, "url");
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
