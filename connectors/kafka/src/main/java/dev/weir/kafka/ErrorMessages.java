package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.type.Row;
import dev.weir.toolkit.store.JsonText;
import dev.weir.toolkit.text.ValueJson;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Converts the stored form of an error record to a Kafka message and back. The message has the
 * original's key, value and headers. One more header holds the rest of the record, and further
 * headers describe it for other tools, such as Kafka Connect's. If the record has no original, the
 * message's value is the current value.
 */
record ErrorMessages(String topic, JsonText json) {
  private static final String WEIR = "__weir.errors.";
  private static final String CONNECT = "__connect.errors.";
  private static final String RECORD = WEIR + "record";
  private static final int COMPACT_EXPLANATION_LENGTH = 200;

  ProducerRecord<byte[], byte[]> full(Row record, int partitions) {
    ProducerRecord<byte[], byte[]> message = messageOf(record, partitions);
    Headers headers = message.headers();
    for (String name : List.of("id", "stage", "code", "field", "replays")) {
      add(headers, WEIR + name, record.get(name));
    }
    Row position = rowIn(record, "position");
    add(headers, CONNECT + "topic", position.get("stream"));
    // Kafka Connect's tools parse the partition as a number, and a file's identity is none.
    add(
        headers,
        CONNECT + "partition",
        position.get("part") instanceof String part && part.matches("\\d{1,9}") ? part : 0);
    add(headers, CONNECT + "offset", position.get("offset"));
    add(headers, CONNECT + "connector.name", record.get("pipeline"));
    add(headers, CONNECT + "task.id", 0);
    add(headers, CONNECT + "stage", connectStageOf(record));
    add(headers, CONNECT + "class.name", record.get("stage"));
    add(headers, CONNECT + "exception.class.name", record.get("code"));
    add(headers, CONNECT + "exception.message", record.get("explanation"));
    return message;
  }

  /** For an original near the size limit: only what a replay needs, and a shortened explanation. */
  ProducerRecord<byte[], byte[]> compact(Row record, int partitions) {
    String explanation = String.valueOf(record.get("explanation"));
    int kept =
        Math.min(explanation.codePointCount(0, explanation.length()), COMPACT_EXPLANATION_LENGTH);
    Row compact =
        record.with(
            "explanation", explanation.substring(0, explanation.offsetByCodePoints(0, kept)));
    return messageOf(
        record.get("original") == null ? compact : compact.with("current", null), partitions);
  }

  /** The record's JSON, without the original's bytes. A message without our header is all JSON. */
  static byte[] jsonOf(ConsumerRecord<byte[], byte[]> message) {
    Header details = message.headers().lastHeader(RECORD);
    return details == null ? message.value() : details.value();
  }

  Row rowOf(ConsumerRecord<byte[], byte[]> message) {
    Row record = json.parse(jsonOf(message));
    List<Header> headers = List.of(message.headers().toArray());
    int recordHeader = headers.stream().map(Header::key).toList().lastIndexOf(RECORD);
    if (recordHeader < 0) {
      return record;
    }
    Row withHeaders =
        record.with(
            "headers",
            headers.subList(0, recordHeader).stream()
                .map(header -> Row.of("name", header.key(), "value", storedOf(header.value())))
                .toList());
    if (record.get("original") instanceof Row original) {
      Row whole =
          original.with("value", storedOf(message.value())).with("key", storedOf(message.key()));
      return withHeaders.with("original", whole);
    }
    String wrapped = "{\"current\":" + new String(message.value(), UTF_8) + "}";
    return withHeaders.with("current", json.parse(wrapped.getBytes(UTF_8)).get("current"));
  }

  private ProducerRecord<byte[], byte[]> messageOf(Row record, int partitions) {
    // One partition per lane keeps failures in order, and those of one payload close together.
    Row position = rowIn(record, "position");
    int partition =
        Math.floorMod(Objects.hash(position.get("stream"), position.get("part")), partitions);
    Row details = record.with("headers", List.of());
    ProducerRecord<byte[], byte[]> message;
    if (record.get("original") instanceof Row original) {
      message =
          new ProducerRecord<>(
              topic, partition, bytesOf(original.get("key")), bytesOf(original.get("value")));
      details = details.with("original", original.with("value", null).with("key", null));
    } else {
      message =
          new ProducerRecord<>(topic, partition, null, ValueJson.bytes(record.get("current")));
      details = details.with("current", null);
    }
    for (Object each : (List<?>) requireNonNull(record.get("headers"))) {
      Row header = (Row) each;
      message.headers().add(String.valueOf(header.get("name")), bytesOf(header.get("value")));
    }
    message.headers().add(RECORD, ValueJson.bytes(details));
    return message;
  }

  private static String connectStageOf(Row record) {
    if ("decode".equals(record.get("stage"))) {
      return "VALUE_CONVERTER";
    }
    return Objects.equals(record.get("stage"), record.get("sink")) ? "TASK_PUT" : "TRANSFORMATION";
  }

  private static void add(Headers headers, String name, @Nullable Object value) {
    if (value != null) {
      headers.add(name, value.toString().getBytes(UTF_8));
    }
  }

  private static Row rowIn(Row record, String name) {
    return (Row) requireNonNull(record.get(name));
  }

  private static byte @Nullable [] bytesOf(@Nullable Object stored) {
    if (!(stored instanceof Row bytes)) {
      return null;
    }
    return bytes.get("text") instanceof String text
        ? text.getBytes(UTF_8)
        : Base64.getDecoder().decode(String.valueOf(bytes.get("base64")));
  }

  private static @Nullable Row storedOf(byte @Nullable [] bytes) {
    return bytes == null ? null : Row.of("base64", Base64.getEncoder().encodeToString(bytes));
  }
}
