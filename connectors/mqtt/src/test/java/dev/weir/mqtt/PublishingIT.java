package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.open;
import static dev.weir.mqtt.TestTopic.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.mqtt5.datatypes.Mqtt5UserProperties;
import dev.weir.api.Secret;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.MosquittoServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class PublishingIT {
  @TempDir Path state;

  @Test
  @Tag("one-bad-row")
  void fieldsGiveTopicAndUserPropertiesAndCannotLeaveTheirPlace() {
    TestTopic topic = TestTopic.shared("5").subscribed(state);
    var settings = topic.sink().topic(topic.name() + "/{id}/{+path}").headers(Map.of("h", "note"));
    Row good = Row.of("id", 7L).with("path", "a/b").with("note", "é");
    List<Row> rows =
        List.of(
            good.with("id", "x/y"),
            good.with("path", "#"),
            good.with("id", "bell\7"),
            good,
            good.without("id"),
            good.with("note", "two\nlines"),
            good.with("id", "x".repeat(65_530)));

    try (DrivenSink<Row> sink = open(settings)) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(0, 1, 2, 4, 5, 6);
    }

    List<Payload> messages = topic.read(topic.source(), state);
    assertThat(messages).hasSize(1);
    assertThat(messages.getFirst().key()).asString(UTF_8).isEqualTo(topic.name() + "/7/a/b");
    assertThat(messages.getFirst().headers())
        .extracting(header -> header.name() + "=" + new String(header.value(), UTF_8))
        .containsExactly("h=é");
  }

  @ParameterizedTest
  @CsvSource({"true, 'trace=a,trace=b,own=1'", "false, own=1"})
  void aCopyKeepsItsUserPropertiesUnlessTheSinkSetsThem(boolean forwards, String expected) {
    TestTopic from = TestTopic.shared("5").subscribed(state.resolve("from"));
    TestTopic to = TestTopic.shared("5").subscribed(state.resolve("to"));
    var properties =
        Mqtt5UserProperties.builder()
            .add("trace", "a")
            .add("own", "old")
            .add("trace", "b")
            .add("content-length", "7");
    from.send(
        List.of(
            from.message("{\"n\":1}", false).extend().userProperties(properties.build()).build()));
    var sink = to.sink().headers(Map.of("own", "n"));

    TestTopic.pipeline(
            "copy",
            new MqttSource(from.source().build()),
            TestTopic.sinkOf(forwards ? sink : sink.forward(Set.of())),
            state)
        .start()
        .await();

    assertThat(to.read(to.source(), state.resolve("to")).getFirst().headers())
        .extracting(header -> header.name() + "=" + new String(header.value(), UTF_8))
        .containsExactly(expected.split(","));
  }

  @ParameterizedTest
  @CsvSource({"5, 1000000", "3.1.1, 1000"})
  @Tag("one-bad-row")
  void aRowOverTheBrokersLimitIsRejectedAlone(String version, int setting) {
    try (MosquittoServer server = MosquittoServer.start("max_packet_size 1000")) {
      TestTopic topic = new TestTopic(server.url(), version).subscribed(state);
      List<Row> rows =
          IntStream.range(900, 1_000).mapToObj(n -> Row.of("t", "x".repeat(n))).toList();

      try (DrivenSink<Row> sink = open(topic.sink().maxMessageSize(setting))) {
        Map<Integer, WeirException> rejected = sink.deliver(rows);

        assertThat(rejected).containsKey(99).doesNotContainKey(0);
        assertThat(rejected.get(99).descriptor()).isEqualTo(Errors.SINK_REJECTED);
        assertThat(topic.read(topic.source(), state)).hasSize(100 - rejected.size());
      }
    }
  }

  @Test
  @Tag("at-least-once")
  void aMessageThatNobodySubscribesToWaitsAndItsNeighboursAreSentOnce() {
    TestTopic heard = TestTopic.shared("5").subscribed(state.resolve("heard"));
    TestTopic unheard = TestTopic.shared("5");

    try (DrivenSink<Row> sink = open(heard.sink().topic("{to}"))) {
      Block block = sink.seal(List.of(Row.of("to", unheard.name()), Row.of("to", heard.name())));
      failureOf(Errors.NOT_FOUND, () -> sink.write(block, "token"));
      unheard.subscribed(state);
      assertThat(sink.write(block, "token")).isEqualTo(WriteResult.WRITTEN);
    }

    assertThat(heard.read(heard.source(), state.resolve("heard"))).hasSize(1);
    assertThat(unheard.read(unheard.source(), state)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"5", "3.1.1"})
  @Tag("one-bad-row")
  void aFullBatchKeepsItsOrderAfterOneThatHadNothingToSend(String version) {
    TestTopic topic = TestTopic.shared(version).subscribed(state);
    List<Row> rows = IntStream.range(0, 10_000).mapToObj(n -> Row.of("n", (long) n)).toList();

    try (DrivenSink<Row> sink = open(topic.sink().maxMessageSize(1_000))) {
      assertThat(sink.deliver(List.of(Row.of("n", "x".repeat(1_000))))).containsOnlyKeys(0);
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(texts(topic.read(topic.source(), state))).isEqualTo(TestTopic.numbers(0, 10_000));
  }

  @Test
  void aLimitThatTheBrokerHadNotAnnouncedStops() {
    try (MosquittoServer server = MosquittoServer.start("message_size_limit 100");
        DrivenSink<Row> sink = open(new TestTopic(server.url(), "5").sink())) {
      failureOf(
          Errors.REQUEST_TOO_LARGE, () -> sink.deliver(List.of(Row.of("t", "x".repeat(200)))));
    }
  }

  @Test
  void noSubscriberIsNeededWhenRetainingOrOnRequest() {
    TestTopic topic = TestTopic.shared("5");
    try (DrivenSink<Row> retaining = open(topic.sink().retain(true));
        DrivenSink<Row> careless = open(topic.sink().requireSubscriber(false))) {
      assertThat(retaining.deliver(List.of(Row.of("n", 1L), Row.of("n", 2L)))).isEmpty();
      assertThat(careless.deliver(List.of(Row.of("n", 3L)))).isEmpty();
    }

    assertThat(texts(topic.read(topic.source(), state))).containsExactly("{\"n\":2}");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void underTheDefaultVersionAForbiddenTopicIsNeitherWrittenNorARecordError() {
    var settings =
        MqttSinkSettings.builder()
            .url(MosquittoServer.shared().url())
            .topic("closed")
            .user(MosquittoServer.USER)
            .password(Secret.of(MosquittoServer.PASSWORD));
    try (DrivenSink<Row> sink = open(settings)) {
      failureOf(Errors.PERMISSION_DENIED, () -> sink.deliver(List.of(Row.of("n", 1L))));
    }
  }

  @Test
  @Tag("no-silent-drop")
  void inVersion311AForbiddenTopicIsNotWrittenAndItsNeighbourIsSentOnce() {
    TestTopic allowed =
        new TestTopic(MosquittoServer.shared().url(), "3.1.1", "open/" + UUID.randomUUID())
            .subscribed(state);
    TestTopic closed = TestTopic.shared("3.1.1");
    Row forbidden = Row.of("to", closed.name());
    closed.send(List.of(closed.message("{\"to\":\"" + closed.name() + "\"}", true)));
    var settings =
        allowed
            .sink()
            .topic("{+to}")
            .user(MosquittoServer.USER)
            .password(Secret.of(MosquittoServer.PASSWORD))
            .brokerTimeout(Duration.ofSeconds(2));

    try (DrivenSink<Row> sink = open(settings)) {
      Block block = sink.seal(List.of(forbidden, Row.of("to", allowed.name())));
      failureOf(Errors.RESPONSE_TIMEOUT, () -> sink.write(block, "token"));
      assertThat(failureOf(Errors.PERMISSION_DENIED, () -> sink.write(block, "token")))
          .hasMessageContaining("read_back");
    }
    try (DrivenSink<Row> trusting = open(settings.readBack(false))) {
      assertThat(trusting.deliver(List.of(forbidden))).isEmpty();
    }

    assertThat(allowed.read(allowed.source(), state)).hasSize(1);
  }

  @Test
  void inVersion311BatchesOfManyTopicsAreReadBackAndSentOnce() {
    TestTopic topic = TestTopic.shared("3.1.1").subscribed(state);
    List<Row> rows = IntStream.range(0, 500).mapToObj(n -> Row.of("n", (long) n)).toList();

    try (DrivenSink<Row> sink = open(topic.sink().topic(topic.name() + "/{n}"))) {
      assertThat(sink.deliver(rows)).isEmpty();
      assertThat(sink.deliver(rows)).isEmpty();
    }

    assertThat(topic.read(topic.source(), state)).hasSize(1_000);
  }
}
