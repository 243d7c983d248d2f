package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.FailureSummary;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.net.ClientTls;
import dev.weir.api.net.ServerTls;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.server.rest.ApiToken;
import dev.weir.toolkit.net.ListenAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that calls a server. It needs no flags if it runs with the server's own settings. */
abstract class RemoteCommand extends ConfiguredCommand {
  private static final Set<String> WILDCARD_HOSTS = Set.of("0.0.0.0", "[::]");

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The server. Default: WEIR_URL, WEIR_LISTEN, or http://127.0.0.1:9090.")
  @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the token. Default: WEIR_API_TOKEN, or the one in the data directory.")
  @Nullable Path tokenFile;

  @Option(names = "--ca-file", paramLabel = "FILE", description = "PEM certificates to trust.")
  @Nullable Path caFile;

  @Option(
      names = "--cert-file",
      paramLabel = "FILE",
      description = "A PEM certificate, for a server that asks for one.")
  @Nullable Path certFile;

  @Option(names = "--key-file", paramLabel = "FILE", description = "That certificate's PEM key.")
  @Nullable Path keyFile;

  @Option(names = "--json", description = "Print the server's reply, as JSON.")
  boolean json;

  abstract int execute(ApiClient server);

  @Override
  final int execute() {
    ApiToken token = settings().api().chooseToken(tokenFile, environment());
    if (token == null) {
      token = ApiToken.inFile(ApiToken.defaultFile(settings().defaults().dataDirectory()));
    }
    try (ApiClient server = new ApiClient(url(), token, new ClientTls(caFile, certFile, keyFile))) {
      return execute(server);
    } catch (ApiClient.ServerFailure reported) {
      return fail(reported.failure);
    }
  }

  final void show(Row reply, Function<Row, String> asText) {
    print(json ? Json.text(reply) : asText.apply(reply));
  }

  final int fail(FailureSummary failure) {
    printMessage("ERROR " + StatusText.failure(failure));
    return failure.exitCode();
  }

  private URI url() {
    String text =
        Optional.ofNullable(url)
            .or(() -> ProcessSettings.variable(environment(), "WEIR_URL"))
            .orElseGet(this::urlOfListener);
    try {
      URI uri = new URI(text);
      if (text.matches("https?://[^?#@]+") && uri.getHost() != null && uri.getPort() <= 0xFFFF) {
        return uri;
      }
    } catch (URISyntaxException _) {
      // The message below is more helpful than the parser's.
    }
    throw Errors.CONFIGURATION_INVALID
        .because("must be like http://127.0.0.1:9090, without a user, query or fragment")
        .with(ErrorField.SETTING, url != null ? "--url" : "WEIR_URL");
  }

  private String urlOfListener() {
    ListenAddress address = requireNonNullElse(settings().listen(), ServeCommand.DEFAULT_ADDRESS);
    ServerTls tls = settings().api().chooseTls(null, null, environment());
    String host = WILDCARD_HOSTS.contains(address.host()) ? "localhost" : address.host();
    return (tls == null ? "http://" : "https://") + host + ":" + address.port();
  }
}
