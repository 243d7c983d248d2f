package dev.weir.kafka;

import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.SourceConnection;
import dev.weir.kafka.KafkaSourceSettings.Start;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import java.nio.file.Path;
import java.util.Collection;
import org.apache.kafka.clients.admin.GroupListing;
import org.junit.jupiter.api.Test;

final class PreviewIT {
  private final TestContext context = new TestContext(Path.of("unused")).withWorkers(2).asPreview();

  @BothProtocols
  void readsFromTheStartToThePresentEndAndLeavesNoGroup(String protocol) {
    TestTopic topic = TestTopic.create(3).write(0, "a", "b").write(2, "c");
    KafkaSource source = new KafkaSource(topic.settings(protocol).start(Start.LATEST).build());
    try (SourceConnection connection = source.connect(context);
        DrivenReader first = new DrivenReader(connection, 0);
        DrivenReader second = new DrivenReader(connection, 1)) {
      topic.write(0, "later");

      assertThat(texts(first.deliverToEnd())).containsExactlyInAnyOrder("a", "b", "c");
      assertThat(second.poll()).isNull();
      assertThat(second.isExhausted()).isTrue();
    }
    Collection<GroupListing> groups = topic.ask(admin -> admin.listGroups().all());
    assertThat(groups).noneMatch(group -> group.groupId().equals(topic.name()));
  }

  @Test
  void ignoresTheGroupsOffsetsAndLeavesThemAlone() {
    TestTopic topic = TestTopic.create(1).write(0, "a");
    Run.deliverAll(topic.settings());
    topic.write(0, "b");
    try (SourceConnection connection = new KafkaSource(topic.settings().build()).connect(context);
        DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(texts(reader.deliverToEnd())).containsExactly("a", "b");
    }
    assertThat(topic.committed(0)).isEqualTo(1);
  }
}
