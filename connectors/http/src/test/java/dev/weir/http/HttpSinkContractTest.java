package dev.weir.http;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.http.Receiver.Verdict;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.SinkContract;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AutoClose;

/** Against a webhook that honours {@code Idempotency-Key}, and refuses a batch with a bad row. */
final class HttpSinkContractTest extends SinkContract {
  private final Map<String, List<Row>> rowsByKey = new ConcurrentHashMap<>();

  @AutoClose private Receiver receiver;

  @Override
  protected Sink emptySink() throws IOException {
    receiver = new Receiver(0, null).start();
    receiver.script =
        call -> {
          List<Row> rows = call.body().lines().map(Json.parser(JsonSettings.WIDEST)).toList();
          if (rows.stream()
              .anyMatch(row -> row.get("id") instanceof Long id && id == REJECTED_ID)) {
            return new Verdict(422, Map.of(), call.body());
          }
          rowsByKey.putIfAbsent(call.key(), rows);
          return new Verdict(204);
        };
    return new HttpSink(HttpSinkSettings.builder().url(receiver.url()).build(), Json.linesWriter());
  }

  @Override
  protected List<Row> stored() {
    return rowsByKey.values().stream().flatMap(List::stream).toList();
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }

  @Override
  protected boolean rejects() {
    return true;
  }
}
