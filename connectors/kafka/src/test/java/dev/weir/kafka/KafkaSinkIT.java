package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static dev.weir.kafka.TestTopic.openSink;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import dev.weir.testservers.KafkaServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class KafkaSinkIT extends SinkContract {
  private final TestTopic topic = new TestTopic(KafkaServer.shared(), "sink-" + UUID.randomUUID());

  private KafkaSinkSettings.Builder create(int partitions, Map<String, String> config) {
    topic.server().createTopic(topic.name(), partitions, config);
    return topic.sinkSettings();
  }

  @Override
  protected Sink emptySink() {
    return new KafkaSink(create(1, Map.of()).build(), Json.linesWriter());
  }

  @Override
  protected List<Row> stored() {
    return topic.messages().stream().map(KafkaSinkIT::rowOf).toList();
  }

  private static Row rowOf(ConsumerRecord<String, String> message) {
    return Json.parser(JsonSettings.DEFAULT).apply(message.value());
  }

  @Test
  void aMessageHasItsKeyAndHeadersAndNoLineEnding() {
    var settings = create(1, Map.of()).key("id").headers(Map.of("trace-id", "trace"));
    try (DrivenSink<Row> sink = openSink(settings)) {
      assertThat(sink.deliver(List.of(Row.of("id", 7L, "trace", "é"), Row.of("trace", "no key"))))
          .containsOnlyKeys(1);
    }
    assertThat(topic.messages())
        .singleElement()
        .satisfies(
            message -> {
              assertThat(message.key()).isEqualTo("7");
              assertThat(message.value()).isEqualTo("{\"id\":7,\"trace\":\"é\"}");
              assertThat(message.headers().lastHeader("trace-id").value())
                  .isEqualTo("é".getBytes(UTF_8));
            });
  }

  @Test
  @Tag("one-bad-row")
  void rowsTooLargeForTheTopicOrTheClientAreRejectedAloneAndEachKeyKeepsItsOrder() {
    var settings = create(3, Map.of("max.message.bytes", "20000")).key("key");
    List<Row> rows = new ArrayList<>();
    LongStream.range(0, 3_000).forEach(n -> rows.add(Row.of("key", n % 7, "n", n)));
    rows.set(0, rows.get(0).with("text", "x".repeat(30_000)));
    rows.set(1_500, rows.get(1_500).with("text", "x".repeat(30_000)));
    rows.set(2_000, rows.get(2_000).with("text", "x".repeat(2 << 20)));
    try (DrivenSink<Row> sink = openSink(settings)) {
      Map<Integer, WeirException> rejected = sink.deliver(rows);

      assertThat(rejected).containsOnlyKeys(0, 1_500, 2_000);
      assertThat(rejected.values())
          .extracting(WeirException::code)
          .containsOnly("record.sink.rejected");
    }
    List<ConsumerRecord<String, String>> messages = topic.messages();
    assertThat(messages).hasSize(2_997);
    for (var ofKey : messages.stream().collect(groupingBy(ConsumerRecord::key)).values()) {
      assertThat(ofKey)
          .extracting(ConsumerRecord::partition)
          .containsOnly(ofKey.getFirst().partition());
      assertThat(ofKey.stream().map(message -> (Long) rowOf(message).get("n")).toList())
          .isSorted()
          .doesNotHaveDuplicates();
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void aCompactedTopicWithoutAKeyIsABadSettingAndNotBadRows() {
    try (DrivenSink<Row> sink = openSink(create(1, Map.of("cleanup.policy", "compact")))) {
      failureOf(Errors.CONFIGURATION_INVALID, () -> sink.deliver(List.of(Row.of(), Row.of())));
    }
  }
}
