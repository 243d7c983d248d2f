package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.numbers;
import static dev.weir.mqtt.TestTopic.open;
import static dev.weir.mqtt.TestTopic.payloadsOf;
import static dev.weir.mqtt.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import dev.weir.api.error.Errors;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.ArtemisServer;
import dev.weir.testservers.MosquittoServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The client's side of the protocol, against both brokers in both versions. */
final class ProtocolIT {
  private static MosquittoServer mosquitto;
  private static ArtemisServer artemis;

  @TempDir Path state;

  @BeforeAll
  static void startServers() {
    mosquitto = MosquittoServer.start("max_inflight_messages 5", "max_packet_size 1000");
    artemis =
        ArtemisServer.start("receiveMaximum=5", "maximumPacketSize=1000", "serverKeepAlive=4");
  }

  @AfterAll
  static void stopServers() {
    mosquitto.close();
    artemis.close();
  }

  static Stream<TestTopic> topics() {
    return Stream.of(mosquitto.url(), artemis.url())
        .flatMap(url -> Stream.of(new TestTopic(url, "5"), new TestTopic(url, "3.1.1")));
  }

  @ParameterizedTest
  @MethodSource("topics")
  @Tag("at-least-once")
  void aResumedSessionGivesExactlyWhatWasNotAcknowledged(TestTopic topic) {
    topic.subscribed(state).publish(numbers(0, 4));
    try (DrivenReader reader = topic.reader(topic.endless(), new TestContext(state))) {
      List<PolledBatch> batches = new ArrayList<>();
      while (payloadsOf(batches).size() < 4) {
        batches.add(reader.nextWithPayloads());
      }
      reader.commit(batches.getFirst().lane(), 2);
    }

    assertThat(read(topic, 2)).isEqualTo(numbers(2, 4));
  }

  @ParameterizedTest
  @MethodSource("topics")
  void messagesOfEveryQosArrive(TestTopic topic) {
    try (DrivenReader reader = topic.reader(topic.endless(), new TestContext(state))) {
      topic.send(
          Stream.of(MqttQos.values())
              .map(qos -> topic.message(qos.name(), false).extend().qos(qos).build())
              .toList());

      assertThat(deliver(reader, 3))
          .containsExactlyInAnyOrder("AT_MOST_ONCE", "AT_LEAST_ONCE", "EXACTLY_ONCE");
    }
  }

  @ParameterizedTest
  @MethodSource("topics")
  void messagesThatASessionHoldsAtQos2AreAcknowledged(TestTopic topic) {
    Mqtt5BlockingClient earlier = topic.client(topic.name());
    earlier.connectWith().cleanStart(false).sessionExpiryInterval(600).send();
    earlier.subscribeWith().topicFilter(topic.name()).qos(MqttQos.EXACTLY_ONCE).send();
    earlier.disconnect();
    // More than Mosquitto's window, which moves on only when an exchange is complete.
    topic.send(
        numbers(0, 12).stream()
            .map(body -> topic.message(body, false).extend().qos(MqttQos.EXACTLY_ONCE).build())
            .toList());

    try (DrivenReader reader =
        topic.reader(topic.endless().topics(topic.name()), new TestContext(state))) {
      assertThat(deliver(reader, 12)).isEqualTo(numbers(0, 12));
    }
  }

  @ParameterizedTest
  @MethodSource("topics")
  void aRetainedMessageOfTheSinkReachesALaterSource(TestTopic topic) {
    try (DrivenSink<Row> sink = open(topic.sink().retain(true))) {
      assertThat(sink.deliver(List.of(Row.of("n", 0L), Row.of("n", 1L)))).isEmpty();
    }

    assertThat(read(topic, 1)).isEqualTo(numbers(1, 2));
  }

  @ParameterizedTest
  @MethodSource("topics")
  @Tag("one-bad-row")
  void theSinkKeepsWithinTheBrokersLimits(TestTopic topic) {
    topic.subscribed(state);
    List<Row> rows =
        new ArrayList<>(LongStream.range(0, 60).mapToObj(n -> Row.of("n", n)).toList());
    rows.add(30, Row.of("n", "x".repeat(1_000)));
    // Only version 5 announces its limit.
    var settings = topic.version().equals("5") ? topic.sink() : topic.sink().maxMessageSize(1_000);
    try (DrivenSink<Row> sink = open(settings)) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(30);
    }

    assertThat(read(topic, 60)).isEqualTo(numbers(0, 60));
  }

  @ParameterizedTest
  @MethodSource("topics")
  void aBrokerThatEndsTheConnectionIsNoticedWithItsReasonIfItGivesOne(TestTopic topic) {
    boolean givesReason = topic.url().equals(artemis.url()) && topic.version().equals("5");
    try (DrivenReader earlier = topic.reader(topic.endless(), new TestContext(state));
        DrivenReader _ = topic.reader(topic.endless(), new TestContext(state))) {
      failureOf(
          givesReason ? MqttErrors.SESSION_TAKEN_OVER : Errors.CONNECTION_FAILED,
          () -> earlier.pollUntil(() -> false));
    }
  }

  /** One test for all four, so that they share the wait. */
  @Test
  void pingsKeepASilentConnectionAliveAtTheIntervalThatTheBrokerMayImpose() {
    List<TestTopic> topics = topics().toList();
    List<DrivenReader> readers = new ArrayList<>();
    try {
      for (TestTopic topic : topics) {
        boolean isImposed = topic.url().equals(artemis.url()) && topic.version().equals("5");
        var settings = topic.endless().keepAlive(Duration.ofSeconds(isImposed ? 600 : 4));
        readers.add(topic.reader(settings, new TestContext(state)));
      }
      long start = System.nanoTime();
      readers.getFirst().pollUntil(() -> System.nanoTime() - start > 9_000_000_000L);

      topics.forEach(topic -> topic.publish(numbers(0, 1)));
      readers.forEach(reader -> assertThat(deliver(reader, 1)).isEqualTo(numbers(0, 1)));
    } finally {
      readers.forEach(DrivenReader::close);
    }
  }

  private List<String> read(TestTopic topic, int count) {
    try (DrivenReader reader = topic.reader(topic.endless(), new TestContext(state))) {
      return deliver(reader, count);
    }
  }

  /** Reads and acknowledges until at least this many messages have come. */
  private static List<String> deliver(DrivenReader reader, int count) {
    List<PolledBatch> batches = new ArrayList<>();
    while (payloadsOf(batches).size() < count) {
      batches.add(reader.nextWithPayloads());
      reader.commit(batches.getLast().lane(), batches.getLast().nextOffset());
    }
    return texts(payloadsOf(batches));
  }
}
