package dev.weir.rocketmq;

import static dev.weir.rocketmq.TestTopic.deliverAll;
import static dev.weir.rocketmq.TestTopic.failureOf;
import static dev.weir.rocketmq.TestTopic.numbers;
import static dev.weir.rocketmq.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.rocketmq.RocketMqSourceSettings.OnOffsetGone;
import dev.weir.rocketmq.RocketMqSourceSettings.Start;
import dev.weir.testkit.TestContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.header.DeleteSubscriptionGroupRequestHeader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("at-least-once")
final class StartAtLatestIT {
  private final TestTopic topic = TestTopic.create(1);
  private final RocketMqSourceSettings.Builder latest = topic.source().start(Start.LATEST);
  @TempDir private Path state;

  @Test
  void aGroupThatHasLostItsOffsetsDoesNotSkipItsBacklog() {
    assertThat(run("one")).isEmpty();
    topic.send(0, numbers(0, 3));
    deleteGroup();

    assertThat(failureOf(RocketMqErrors.OFFSET_ILLEGAL, () -> run("one")))
        .hasMessageContaining("on_offset_gone");
    assertThat(topic.committed()).containsExactly(-1L);

    latest.onOffsetGone(OnOffsetGone.EARLIEST);
    assertThat(run("one")).isEqualTo(numbers(0, 3));
  }

  @Test
  void version4StartsAtTheLatestThoughItAnswers0ForANewGroup() throws IOException {
    topic.send(0, numbers(0, 5));
    try (Version4Proxy proxy = new Version4Proxy(topic)) {
      latest.nameServers(proxy.nameServer());

      assertThat(run("one")).isEmpty();
      topic.send(0, numbers(5, 7));
      assertThat(run("one")).isEqualTo(numbers(5, 7));
    }
  }

  @Test
  void version4ResumesFromA0ThatWasCommittedAlsoWithoutTheDataDirectory() throws IOException {
    try (Version4Proxy proxy = new Version4Proxy(topic)) {
      latest.nameServers(proxy.nameServer());

      assertThat(run("one")).isEmpty();
      topic.send(0, numbers(0, 3));
      assertThat(run("another")).isEqualTo(numbers(0, 3));
    }
  }

  private List<String> run(String directory) {
    return texts(deliverAll(latest, new TestContext(state.resolve(directory))));
  }

  private void deleteGroup() {
    DeleteSubscriptionGroupRequestHeader header = new DeleteSubscriptionGroupRequestHeader();
    header.setGroupName(topic.group());
    header.setCleanOffset(true);
    var request =
        RemotingCommand.createRequestCommand(RequestCode.DELETE_SUBSCRIPTIONGROUP, header);
    topic.withBrokers((brokers, queues) -> TestTopic.call(brokers, queues.getFirst(), request));
  }
}
