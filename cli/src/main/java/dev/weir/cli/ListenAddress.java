package dev.weir.cli;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.net.URI;
import java.net.URISyntaxException;
import picocli.CommandLine;

/** Where metrics and probes are served. */
record ListenAddress(String host, int port) {
  private static final String RULE = "must be HOST:PORT, such as 127.0.0.1:9090";
  private static final int MAX_PORT = 65_535;

  /**
   * @param setting names where {@code text} is from, in a failure
   */
  static ListenAddress parse(String text, String setting) {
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

  /** Makes a wrong flag a usage error. */
  static final class Converter implements CommandLine.ITypeConverter<ListenAddress> {
    @Override
    public ListenAddress convert(String text) {
      try {
        return parse(text, "--listen");
      } catch (WeirException _) {
        throw new CommandLine.TypeConversionException(RULE);
      }
    }
  }
}
