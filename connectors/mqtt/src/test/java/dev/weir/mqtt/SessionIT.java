package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.numbers;
import static dev.weir.mqtt.TestTopic.payloadsOf;
import static dev.weir.mqtt.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Payload;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class SessionIT {
  @TempDir Path state;

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  @Tag("at-least-once")
  void aLostSessionStopsEveryRunUntilItIsAcceptedAndTheNewOneCollectsMeanwhile(String version) {
    TestTopic topic = TestTopic.shared(version).subscribed(state);
    dropSession(topic);

    failureOf(MqttErrors.SESSION_LOST, () -> topic.read(topic.source(), state));
    topic.publish(numbers(0, 3));
    failureOf(MqttErrors.SESSION_LOST, () -> topic.read(topic.source(), state));
    MqttSource.acceptLostSession(state);

    assertThat(texts(topic.read(topic.source(), state))).isEqualTo(numbers(0, 3));
  }

  @Test
  void aLostSessionIsCountedWhereThePolicyIsToContinue() {
    TestTopic topic = TestTopic.shared("5").subscribed(state);
    dropSession(topic);
    TestContext context = new TestContext(state);

    topic
        .reader(topic.source().onSessionLost(MqttSourceSettings.OnSessionLost.CONTINUE), context)
        .close();

    assertThat(context.metric("etl_mqtt_sessions_lost_total", Map.of())).isEqualTo(1);
  }

  @Test
  void aDamagedSessionFileIsReported() throws IOException {
    TestTopic topic = TestTopic.shared("5");
    Files.writeString(state.resolve("mqtt-session"), "something else");

    failureOf(Errors.STATE_CORRUPTED, () -> topic.read(topic.source(), state));
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void aFilterThatIsRemovedFromTheSettingsIsUnsubscribed(String version) {
    TestTopic old = TestTopic.shared(version).subscribed(state);
    TestTopic next = TestTopic.shared(version);
    old.read(old.source().topics(next.name()), state);

    old.publish(numbers(0, 2));
    next.publish(numbers(2, 4));

    assertThat(texts(old.read(old.source().topics(next.name()), state))).isEqualTo(numbers(2, 4));
  }

  @ParameterizedTest
  @ValueSource(strings = {"5", "3.1.1"})
  void membersOfAGroupShareTheMessages(String version) {
    TestTopic topic = TestTopic.shared(version);
    var first = topic.source().group("g").clientId(topic.name() + "a");
    var second = topic.source().group("g").clientId(topic.name() + "b");
    topic.read(first, state.resolve("a"));
    topic.read(second, state.resolve("b"));

    for (int round = 0; round < 2; round++) {
      topic.publish(numbers(0, 100));
      List<String> ofFirst = texts(topic.read(first, state.resolve("a")));
      List<String> ofSecond = texts(topic.read(second, state.resolve("b")));

      assertThat(ofFirst).hasSize(50);
      assertThat(Stream.concat(ofFirst.stream(), ofSecond.stream()))
          .containsExactlyInAnyOrderElementsOf(numbers(0, 100));
    }
  }

  @ParameterizedTest
  @CsvSource({"5, true, 1, 0", "5, false, 0, 0", "3.1.1, true, 1, 1", "3.1.1, false, 0, 0"})
  void retainedMessagesComeAsTheSettingSays(String version, boolean wanted, int first, int later) {
    TestTopic topic = TestTopic.shared(version);
    topic.send(List.of(topic.message("{}", true)));
    var source = topic.source().retained(wanted);

    assertThat(texts(topic.read(source, state))).hasSize(first);
    assertThat(texts(topic.read(source, state))).hasSize(later);
    topic.send(List.of(topic.message("live", true)));
    assertThat(texts(topic.read(source, state))).contains("live");
  }

  @Test
  void aPreviewLeavesTheSessionAlone() {
    TestTopic topic = TestTopic.shared("5").subscribed(state).publish(numbers(0, 3));
    topic.send(List.of(topic.message("kept", true)));
    Path untouched = state.resolve("preview");

    try (DrivenReader reader =
        topic.reader(topic.source(), new TestContext(untouched).asPreview())) {
      assertThat(texts(payloadsOf(reader.deliverToEnd()))).containsExactly("kept");
    }

    assertThat(untouched).doesNotExist();
    assertThat(topic.read(topic.source(), state)).hasSize(4);
  }

  @Test
  @Tag("no-silent-drop")
  void messagesOfDifferentConnectionsNeverShareAPosition() {
    TestTopic topic = TestTopic.shared("5").subscribed(state);

    Payload first = topic.publish(List.of("same")).read(topic.source(), state).getFirst();
    Payload second = topic.publish(List.of("same")).read(topic.source(), state).getFirst();

    assertThat(List.of(first.lane(), first.offset()))
        .isNotEqualTo(List.of(second.lane(), second.offset()));
  }

  private static void dropSession(TestTopic topic) {
    Mqtt5BlockingClient client = topic.client(topic.name());
    client.connectWith().cleanStart(true).send();
    client.disconnect();
  }
}
