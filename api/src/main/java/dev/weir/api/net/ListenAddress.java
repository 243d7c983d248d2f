package dev.weir.api.net;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.net.URI;
import java.net.URISyntaxException;

/** Where a server listens. */
public record ListenAddress(String host, int port) {
  private static final String RULE = "must be HOST:PORT, such as 127.0.0.1:9090";
  private static final int MAX_PORT = 65_535;

  /**
   * @param setting names where {@code text} is from, in a failure
   */
  public static ListenAddress parse(String text, String setting) {
    try {
      URI uri = new URI(null, text, null, null, null);
      if (uri.getPort() <= MAX_PORT && uri.getPort() >= 0 && uri.getUserInfo() == null) {
        return new ListenAddress(uri.getHost(), uri.getPort());
      }
    } catch (URISyntaxException _) {
      // The rule says more than the parser's words.
    }
    throw Errors.CONFIGURATION_INVALID.because(RULE).with(ErrorField.SETTING, setting);
  }
}
