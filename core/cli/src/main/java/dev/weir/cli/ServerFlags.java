package dev.weir.cli;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ServerTls;
import dev.weir.server.Server;
import dev.weir.server.rest.ApiToken;
import dev.weir.toolkit.net.ListenAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags of the commands that serve the API, and the server that they make. */
final class ServerFlags {
  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to serve the API, metrics and probes. Default: WEIR_LISTEN.")
  @Nullable ListenAddress listen;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the API's token. Default: WEIR_API_TOKEN, or a generated one.")
  @Nullable Path tokenFile;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve HTTPS, with this PEM certificate. Default: WEIR_TLS_CERT.")
  @Nullable Path certFile;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's PEM key. Default: WEIR_TLS_KEY.")
  @Nullable Path keyFile;

  private @Nullable Path generatedToken;

  /** Null if no flag, variable or key gives one. */
  @Nullable ListenAddress address(ConfiguredCommand command) {
    return listen != null ? listen : command.settings().listen();
  }

  Server bind(ListenAddress address, ConfiguredCommand command) {
    ApiSettings api = command.settings().api();
    Path dataDirectory = command.settings().defaults().dataDirectory();
    ApiToken token = api.chooseToken(tokenFile, command.environment());
    ServerTls tls = api.chooseTls(certFile, keyFile, command.environment());
    if (token == null) {
      generatedToken = ApiToken.defaultFile(dataDirectory);
      token = ApiToken.generatedIn(generatedToken);
    }
    return new Server(
        new InetSocketAddress(address.host(), address.port()), dataDirectory, token, tls);
  }

  /** Prints the address, and the token only to a terminal: other output may be logged. */
  void announce(Server server, Terminal terminal) {
    terminal.printMessage(
        "Serving the console, the API, /metrics, /healthz and /readyz on " + server.url());
    if (terminal.isInteractive) {
      terminal.printMessage("To sign in, open " + server.signInUrl());
    } else if (generatedToken != null) {
      terminal.printMessage("The API's token is in " + generatedToken);
    }
    if (server.isExposed()) {
      terminal.printMessage(
          "WARNING Without --tls-cert and --tls-key, the token and error records cross the network"
              + " unencrypted.");
    }
  }

  /** Makes a wrong flag a usage error. */
  static ListenAddress parseAddress(String text) {
    try {
      return ListenAddress.parse(text, "--listen");
    } catch (WeirException e) {
      throw new TypeConversionException(e.field(ErrorField.REASON));
    }
  }
}
