package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.deliverAll;
import static dev.weir.rocketmq.TestTopic.failureOf;
import static dev.weir.rocketmq.TestTopic.headerOf;
import static dev.weir.rocketmq.TestTopic.numbers;
import static dev.weir.rocketmq.TestTopic.open;
import static dev.weir.rocketmq.TestTopic.rowOf;
import static dev.weir.rocketmq.TestTopic.sinkOf;
import static dev.weir.rocketmq.TestTopic.text;
import static dev.weir.rocketmq.TestTopic.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class RocketMqSinkIT extends SinkContract {
  private final TestTopic topic = TestTopic.create(3);

  @Override
  protected Sink emptySink() {
    return sinkOf(topic.sink());
  }

  @Override
  protected List<Row> stored() {
    return topic.messages().stream().map(TestTopic::rowOf).toList();
  }

  @Test
  void aMessageHasItsKeyTagAndHeadersAndNoLineEnding() {
    var settings = topic.sink().key("id").tag("kind").headers(Map.of("trace-id", "trace"));
    try (DrivenSink<Row> sink = open(settings)) {
      Map<Integer, WeirException> rejected =
          sink.deliver(
              List.of(
                  Row.of("id", 7L, "kind", "new", "trace", "é"),
                  Row.of("trace", "no key"),
                  Row.of("id", 8L, "trace", "a\u0002DELAY\u00013"),
                  Row.of("id", 9L, "trace", "x".repeat(70_000))));

      assertThat(new TreeMap<>(rejected).values())
          .extracting(WeirException::code)
          .containsExactly("record.field.missing", "record.value.invalid", "record.sink.rejected");
    }

    assertThat(topic.messages())
        .singleElement()
        .satisfies(
            message -> {
              assertThat(text(message)).isEqualTo("{\"id\":7,\"kind\":\"new\",\"trace\":\"é\"}");
              assertThat(message.key()).asString(UTF_8).isEqualTo("7");
              assertThat(message.headers())
                  .extracting(Meta.Header::name)
                  .containsExactly("TAGS", "UNIQ_KEY", "trace-id");
              assertThat(headerOf(message, "TAGS")).isEqualTo("new");
              assertThat(headerOf(message, "trace-id")).isEqualTo("é");
            });
  }

  @Test
  @Tag("one-bad-row")
  void rowsTooLargeForTheSettingOrTheBrokerAreRejectedAloneAndEachKeyKeepsItsOrder() {
    List<Row> rows = new ArrayList<>();
    LongStream.range(0, 6_000).forEach(n -> rows.add(Row.of("key", n % 7, "n", n)));
    rows.set(1_500, rows.get(1_500).with("text", "x".repeat(5 << 20)));
    rows.set(2_000, rows.get(2_000).with("text", "x".repeat(7 << 20)));
    rows.set(2_500, rows.get(2_500).with("text", "x".repeat(3 << 20)));

    try (DrivenSink<Row> sink = open(topic.sink().key("key").maxMessageSize(6 << 20))) {
      Map<Integer, WeirException> rejected = sink.deliver(rows);

      assertThat(rejected).containsOnlyKeys(1_500, 2_000);
      assertThat(rejected.values())
          .extracting(WeirException::code)
          .containsOnly("record.sink.rejected");
    }

    List<Payload> messages = topic.messages();
    assertThat(messages).hasSize(5_998);
    assertThat(messages.stream().map(Payload::lane).distinct()).hasSize(3);
    for (var ofKey : messages.stream().collect(groupingBy(each -> each.key()[0])).values()) {
      assertThat(ofKey).extracting(Payload::lane).containsOnly(ofKey.getFirst().lane());
      assertThat(ofKey.stream().map(message -> (Long) rowOf(message).get("n")).toList()).isSorted();
    }
  }

  @Test
  void tlsChecksTheServersCertificate() {
    ClientTls tls = ClientTls.trusting(topic.server().certificate());
    try (DrivenSink<Row> sink = open(topic.sink().tls(tls))) {
      assertThat(sink.deliver(List.of(Row.of("n", 0L)))).isEmpty();
    }
    topic.server().awaitIndexed();

    assertThat(texts(deliverAll(topic.source().tls(tls)))).isEqualTo(numbers(0, 1));
    failureOf(Errors.CREDENTIALS_INVALID, () -> open(topic.sink().tls(ClientTls.DEFAULT)));
  }

  @Test
  void aMissingTopicIsNotFound() {
    failureOf(Errors.NOT_FOUND, () -> open(topic.sink().topic("missing")));
  }
}
