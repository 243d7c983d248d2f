package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.headerOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.Pipeline;
import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.rocketmq.common.message.Message;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From one topic to another. */
final class ForwardingIT {
  private final TestTopic from = TestTopic.create(1);
  private final TestTopic to = TestTopic.create(2);
  @TempDir private Path data;

  @Test
  void aCopyKeepsKeyTagAndUserPropertiesButNotItsIdOrItsOldEncoding() {
    Payload copy = copy(to.sink());

    assertThat(copy.key()).asString(UTF_8).isEqualTo("order-7");
    assertThat(copy.headers())
        .extracting(Meta.Header::name)
        .containsExactly("TAGS", "UNIQ_KEY", "trace");
    assertThat(headerOf(copy, "TAGS")).isEqualTo("paid");
    assertThat(headerOf(copy, "trace")).isEqualTo("é");
    assertThat(headerOf(copy, "UNIQ_KEY")).isNotEqualTo("first");
  }

  @Test
  void theSinksOwnSettingsWin() {
    Payload copy = copy(to.sink().key("n").tag("n").headers(Map.of("trace", "absent")));

    assertThat(copy.key()).asString(UTF_8).isEqualTo("1");
    assertThat(headerOf(copy, "TAGS")).isEqualTo("1");
    assertThat(headerOf(copy, "trace")).isNull();
  }

  @Test
  void forwardingCanBeTurnedOff() {
    Payload copy = copy(to.sink().forward(Set.of()));

    assertThat(copy.key()).asString(UTF_8).isEqualTo(headerOf(copy, "UNIQ_KEY"));
    assertThat(copy.headers()).hasSize(1);
  }

  private Payload copy(RocketMqSinkSettings.Builder sink) {
    Message message = new Message(from.name(), "paid", "order-7", "{\"n\":1}".getBytes(UTF_8));
    message.putUserProperty("trace", "é");
    message.putUserProperty("content-length", "7");
    message.getProperties().put("UNIQ_KEY", "first");
    from.send(0, 0, List.of(message));

    Pipeline<Row> pipeline =
        Pipeline.named("copy")
            .from(new RocketMqSource(from.source().untilEnd().build()), Json.lines(Row.class))
            .to(TestTopic.sinkOf(sink), Row.class)
            .threads(1)
            .dataDirectory(data);

    assertThat(pipeline.start().await().failure()).isNull();
    return to.messages().getFirst();
  }
}
