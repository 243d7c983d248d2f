package dev.weir.clickhouse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.BlockingHttpClient;
import dev.weir.toolkit.net.HttpCall;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends statements to one server's HTTP interface. Thread-safe. */
final class ClickHouseClient {
  /** The body of a statement that needs no data. */
  static final Consumer<HttpCall> NO_DATA = call -> call.body("application/octet-stream", _ -> {});

  private final URI url;
  private final BlockingHttpClient http;
  private final ClickHouseSettings settings;

  /** The pinned settings that this server supports, or null until it has been asked. */
  private volatile @Nullable Map<String, String> pinned;

  ClickHouseClient(URI url, BlockingHttpClient http, ClickHouseSettings settings) {
    this.url = url;
    this.http = http;
    this.settings = settings;
  }

  /** The parameters that run a statement with the settings of an insert, in a mutable map. */
  Map<String, String> parameters(String statement) {
    Map<String, String> parameters = new LinkedHashMap<>();
    parameters.put("query", statement);
    parameters.putAll(settings.settings());
    parameters.putAll(pinned());
    return parameters;
  }

  /** Sends one request, and returns the reply even if it reports an error. */
  ClickHouseReply post(Map<String, String> parameters, Consumer<HttpCall> body) {
    HttpCall call =
        HttpCall.post(HttpCall.withQuery(url, parameters))
            .basicAuth(settings.user(), settings.password());
    body.accept(call);
    try {
      return new ClickHouseReply(http.send(call, settings.requestTimeout()));
    } catch (WeirException e) {
      throw e.descriptor().equals(Errors.RESPONSE_TIMEOUT)
          ? e.with(ErrorField.SETTING, "request_timeout")
          : e;
    }
  }

  /** Runs a statement with the settings of an insert, under this query id. Throws if it fails. */
  ClickHouseReply execute(String statement, String queryId) {
    Map<String, String> parameters = parameters(statement);
    parameters.put("query_id", queryId);
    return post(parameters, NO_DATA).orThrow();
  }

  /** Runs a query with the user's default settings. Its columns must all be strings. */
  List<List<String>> select(String query) {
    return select(Map.of("query", query), NO_DATA);
  }

  List<List<String>> select(Map<String, String> parameters, Consumer<HttpCall> body) {
    Map<String, String> all = new LinkedHashMap<>(parameters);
    all.put("default_format", "RowBinaryWithNames");
    all.put("wait_end_of_query", "1");
    return post(all, body).orThrow().rows();
  }

  Map<String, String> pinned() {
    Map<String, String> supported = pinned;
    if (supported == null) {
      supported =
          PinnedSettings.supportedBy(
              select(PinnedSettings.supportQuery()).stream().map(List::getFirst).toList());
      pinned = supported;
    }
    return supported;
  }

  /** Call after a failure, because the server may come back as another version. */
  void forgetServerVersion() {
    pinned = null;
  }
}
