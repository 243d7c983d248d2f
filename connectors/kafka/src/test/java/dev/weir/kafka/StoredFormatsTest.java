package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.toolkit.store.JsonText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

/** A sample that a released Weir has written. It is never made anew. */
final class StoredFormatsTest {
  private static final JsonText JSON =
      object -> Json.parser(JsonSettings.WIDEST).apply(new String(object, UTF_8));

  @Test
  void messageOfAnErrorTopicOpensWhole() throws IOException {
    Row sample =
        JSON.parse(Files.readAllBytes(Path.of("src/test/resources/error-message-format-1.json")));
    var message =
        new ConsumerRecord<>("errors", 0, 0, bytes(sample, "key"), bytes(sample, "value"));
    for (Object each : (List<?>) sample.get("headers")) {
      Row header = (Row) each;
      message.headers().add((String) header.get("name"), bytes(header, "value"));
    }

    Row opened =
        ErrorRows.toRow(ErrorRows.fromRow(new ErrorMessages("errors", JSON).rowOf(message)));

    Row details = JSON.parse(message.headers().lastHeader("__weir.errors.record").value());
    Row original =
        ((Row) details.get("original"))
            .with("key", Row.of("text", "k1"))
            .with("value", Row.of("text", sample.get("value")));
    assertThat(JSON.parse(Json.text(opened).getBytes(UTF_8)))
        .containsAllEntriesOf(
            details
                .with("original", original)
                .with("headers", List.of(Row.of("name", "trace", "value", Row.of("text", "abc")))));
  }

  private static byte[] bytes(Row row, String name) {
    return ((String) row.get(name)).getBytes(UTF_8);
  }
}
