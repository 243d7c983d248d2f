package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.failureOf;
import static dev.weir.rocketmq.TestTopic.sinkOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the connector decides without a server. */
final class RulesTest {
  private final RocketMqSourceSettings.Builder source =
      RocketMqSourceSettings.builder().nameServers("127.0.0.1:1").topics("orders").group("g");
  private final RocketMqSinkSettings.Builder sink =
      RocketMqSinkSettings.builder().nameServers("127.0.0.1:2;127.0.0.1:1").topic("orders");

  @ParameterizedTest
  @CsvSource({
    "10, rocketmq.send.uncertain, RETRYABLE",
    "11, rocketmq.send.uncertain, RETRYABLE",
    "12, rocketmq.send.uncertain, RETRYABLE",
    "2, transport.admission.queue_saturated, RETRYABLE",
    "14, transport.connection.failed, RETRYABLE",
    "17, route.topic.not_found, RETRYABLE",
    "1, rocketmq.send.failed, FATAL",
    "16, auth.permission.denied, FATAL",
    "999, rocketmq.send.failed, FATAL"
  })
  @Tag("outage-is-not-bad-data")
  @Tag("safe-output")
  void eachAnswerToAWriteHasItsCodeAndKeepsTheBrokersWordsPrivate(
      int number, String code, FailureClass failureClass) {
    RemotingCommand reply = RemotingCommand.createResponseCommand(number, "quotes a record");

    WeirException failure = RocketMqErrors.of(reply, RocketMqErrors.SEND_FAILED);

    assertThat(failure.code()).isEqualTo(code);
    assertThat(failure.failureClass()).isEqualTo(failureClass);
    assertThat(failure.render(true)).doesNotContain("quotes a record");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "host", "host:70000", "a:1,", "http://host:80"})
  void nameServersAreNeverLeftToADefault(String addresses) {
    assertRefused("name_servers", source.nameServers(addresses)::build);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELAY", "KEYS", "__SHARDINGKEY", " ", "a\u0001b"})
  void aHeaderCannotSteerTheBroker(String name) {
    assertRefused("headers", sink.headers(Map.of(name, "field"))::build);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "a||b", " a", ""})
  void aTagIsNoExpression(String tag) {
    assertRefused("tags", source.tags(List.of(tag))::build);
  }

  @Test
  void aTopicLikeATemplateIsRefusedButOneInANamespaceIsNot() {
    var sink = RocketMqSinkSettings.builder().nameServers("127.0.0.1:9876");

    assertRefused("topic", () -> sink.topic("ev-%Y%m%d").build());
    assertThat(sink.topic("MQ_INST_1%Main").build().topic()).isEqualTo("MQ_INST_1%Main");
  }

  @Test
  void halfALoginIsRefused() {
    assertRefused("access_key", source.accessKey("user")::build);
    assertRefused("secret_key", sink.secretKey(Secret.of("secret"))::build);
  }

  @Test
  void aSourceKnowsTheSinkThatWouldFeedIt() {
    RocketMqSource reader = new RocketMqSource(source.build());

    assertThat(reader.reads(sinkOf(sink))).isTrue();
    assertThat(reader.reads(sinkOf(sink.nameServers("127.0.0.1:3")))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "19, OFFSET_OVERFLOW_ONE, 5, NORMAL",
    "20, NO_MATCHED_MESSAGE, 9, NORMAL",
    "20, MESSAGE_WAS_REMOVING, 9, ILLEGAL",
    "21, OFFSET_TOO_SMALL, 9, ILLEGAL",
    "21, OFFSET_RESET, 2, RESET"
  })
  @Tag("at-least-once")
  void messagesThatRetentionRemovedAreNeverPassedOverInSilence(
      int code, String remark, long next, PullReply.Status status) {
    RemotingCommand reply = RemotingCommand.createResponseCommand(code, remark);
    reply.addExtField("nextBeginOffset", Long.toString(next));
    Stream.of("suggestWhichBrokerId", "minOffset", "maxOffset")
        .forEach(field -> reply.addExtField(field, "0"));

    PullReply result = PullReply.of(reply, 5);

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.nextOffset()).isEqualTo(next);
  }

  private static void assertRefused(String setting, Runnable build) {
    assertThat(failureOf(Errors.CONFIGURATION_INVALID, build::run).field(ErrorField.SETTING))
        .startsWith(setting);
  }
}
