package dev.weir.mqtt;

import static dev.weir.mqtt.TestTopic.failureOf;
import static dev.weir.mqtt.TestTopic.sinkOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.net.ClientTls;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import io.netty.handler.codec.mqtt.MqttReasonCodes;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class RulesTest {
  private final TestTopic topic = new TestTopic("mqtt://127.0.0.1", "5");

  @ParameterizedTest
  @ValueSource(strings = {"host:1883", "tcp://h", "mqtt://u:hunter2@h", "mqtt://h/a", "mqtt://h:0"})
  @Tag("safe-output")
  void aWrongUrlIsRefusedWithoutBeingQuoted(String url) {
    assertThat(refused("url", () -> topic.sink().url(url).build()).render(true))
        .doesNotContain("hunter2");
  }

  @Test
  void settingsThatCannotWorkAreRefused() {
    refused("version", () -> topic.source().version("3.1").build());
    refused("tls", () -> topic.source().tls(ClientTls.DEFAULT).build());
    refused("password", () -> topic.source().password(Secret.of("p")).build());
    refused("topics", () -> topic.source().topics("a/#/b").build());
    for (String filter : List.of("", "a+", "+a", "a/b#", "#/", "a\n", "\uFFFF", "\uD800")) {
      refused("topics", () -> topic.source().topics(filter).build());
    }
    refused("topics", () -> topic.source().topics("$share/g/a").build());
    refused("group", () -> topic.source().group("a/b").build());
    refused("client_id", () -> topic.source().clientId("").build());
    refused("topic", () -> topic.sink().topic("a/+").build());
    refused("topic", () -> topic.sink().topic("a/{b").build());
    refused("topic", () -> topic.sink().topic("ev/{{type}}").build());
    refused("topic", () -> topic.sink().topic("ev/{type}/%Y").build());
    refused("headers", () -> topic.sink().version("3.1.1").headers(Map.of("a", "b")).build());
  }

  @Test
  void aFieldCannotReachTheBrokersOwnTopics() {
    failureOf(Errors.VALUE_INVALID, () -> new TopicTemplate("{+t}").topicOf(Row.of("t", "$SYS/x")));
  }

  @ParameterizedTest
  @CsvSource({
    "a/#, a/errors, true",
    "a/+, a/{code}, true",
    "a/b, a/{code}, false",
    "a/+, b/c, false",
    "a/#, a, true",
    "a/+, a, false",
    "a, a/b, false",
    "+/+/#, /b/c/d, true"
  })
  void aSourceKnowsWhetherItWouldReadASink(String filter, String target, boolean expected) {
    Source source = new MqttSource(topic.source().topics(filter).build());

    assertThat(source.reads(sinkOf(topic.sink().topic(target)))).isEqualTo(expected);
    assertThat(source.reads(sinkOf(topic.sink().topic(target).url("mqtt://127.0.0.1:1"))))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "QUOTA_EXCEEDED, transport.admission.queue_saturated",
    "UNSPECIFIED_ERROR, transport.connection.failed",
    "TOPIC_NAME_INVALID, core.configuration.invalid"
  })
  void aRefusedPublishHasItsCode(MqttReasonCodes.PubAck reason, String code) {
    assertThat(MqttErrors.of(reason.byteValue() & 0xFF).code()).isEqualTo(code);
  }

  @Test
  void theBrokerCountsAsWaitingAsSoonAsItsWindowHasFilled() {
    WindowEstimator window = new WindowEstimator(0);
    window.recordArrival(20, 0);

    assertThat(window.isBrokerWaiting(20, 0)).isTrue();
    assertThat(window.isBrokerWaiting(3, 0)).isFalse();
    assertThat(window.isBrokerWaiting(3, WindowEstimator.SILENCE_NANOS)).isTrue();
  }

  @Test
  void aWindowIsLeftToFillNowAndThenSoThatATrickleLingers() {
    WindowEstimator window = new WindowEstimator(0);
    long now = WindowEstimator.ESTIMATE_LIFETIME_NANOS;
    for (int outstanding = 1; outstanding <= 100; outstanding++) {
      now += WindowEstimator.SILENCE_NANOS / 10;
      window.recordArrival(outstanding, now);
      assertThat(window.isBrokerWaiting(outstanding, now)).isFalse();
    }

    now += WindowEstimator.SILENCE_NANOS;
    assertThat(window.isBrokerWaiting(100, now)).isTrue();
    window.recordArrival(50, now);
    assertThat(window.isBrokerWaiting(50, now)).isTrue();
  }

  private static WeirException refused(String setting, ThrowingCallable action) {
    WeirException failure = failureOf(Errors.CONFIGURATION_INVALID, action);
    assertThat(failure.field(ErrorField.SETTING)).isEqualTo(setting);
    return failure;
  }
}
