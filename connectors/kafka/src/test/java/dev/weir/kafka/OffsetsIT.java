package dev.weir.kafka;

import static dev.weir.kafka.Failures.failureOf;
import static dev.weir.kafka.Run.deliverAll;
import static dev.weir.kafka.Run.take;
import static dev.weir.kafka.TestTopic.numbered;
import static dev.weir.kafka.TestTopic.payloads;
import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.kafka.KafkaSourceSettings.OnOffsetGone;
import dev.weir.kafka.KafkaSourceSettings.Start;
import dev.weir.testkit.DrivenReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where reading starts, and what is committed. */
@Tag("at-least-once")
final class OffsetsIT {
  @BothProtocols
  void commitPassesTransactionMarkersAndLagEndsAtZero(String protocol) {
    TestTopic topic = TestTopic.create(1);
    try (KafkaProducer<String, String> producer = transactional(topic)) {
      for (String value : List.of("a", "b", "c")) {
        producer.beginTransaction();
        topic.send(producer, 0, List.of(value));
        producer.commitTransaction();
      }
    }
    try (Run run = new Run(topic.settings(protocol))) {
      DrivenReader reader = run.open();
      List<PolledBatch> batches =
          reader.pollUntil(() -> Objects.equals(run.lag(topic.lane(0)), 0.0));
      reader.commit(topic.lane(0), batches.getLast().nextOffset());

      assertThat(payloads(batches)).extracting(Payload::offset).containsExactly(0L, 2L, 4L);
      assertThat(topic.committed(0)).isEqualTo(6);
    }
  }

  @BothProtocols
  void abortedRecordsOnlyMoveThePositionAndOpenOnesAreNotRead(String protocol) {
    TestTopic topic = TestTopic.create(1);
    try (KafkaProducer<String, String> producer = transactional(topic)) {
      producer.beginTransaction();
      topic.send(producer, 0, List.of("aborted", "aborted"));
      producer.abortTransaction();
      producer.beginTransaction();
      topic.send(producer, 0, List.of("open"));

      List<PolledBatch> batches = deliverAll(topic.settings(protocol));

      assertThat(payloads(batches)).isEmpty();
      assertThat(topic.committed(0)).isEqualTo(3);
    }
  }

  @Test
  void commitStaysAtTheOffsetGivenHoweverFarTheConsumerHasRead() {
    TestTopic topic = TestTopic.create(1).write(0, "written", "stuck", "filtered");
    try (Run run = new Run(topic.settings().property("auto.commit.interval.ms", "1"))) {
      DrivenReader reader = run.open();
      take(reader, 3);
      reader.commit(topic.lane(0), 1);
      reader.pollWantingNothing(Duration.ofMillis(100));
    }

    assertThat(topic.committed(0)).isEqualTo(1);
  }

  @BothProtocols
  void offsetThatRetentionRemovedStopsThePipeline(String protocol) {
    TestTopic topic = withRecordsRemovedUnread();

    WeirException failure =
        failureOf(KafkaErrors.OFFSET_GONE, () -> deliverAll(topic.settings(protocol)));

    assertThat(failure.failureClass()).isEqualTo(FailureClass.FATAL);
    assertThat(failure.render(false)).contains(topic.name() + "/0", "offset: 2", "on_offset_gone");
    assertThat(topic.committed(0)).isEqualTo(2);
  }

  @BothProtocols
  void offsetsThatAreSkippedOnRequestAreCounted(String protocol) {
    TestTopic topic = withRecordsRemovedUnread();
    try (Run run =
        new Run(topic.settings(protocol).untilEnd().onOffsetGone(OnOffsetGone.EARLIEST))) {
      assertThat(texts(run.open().deliverToEnd())).containsExactly("v7", "v8", "v9");
      assertThat(run.metric("etl_source_offsets_skipped_total", topic.lane(0))).isEqualTo(5);
    }
  }

  @BothProtocols
  void offsetPastTheEndOfItsPartitionIsNotTakenForAFinishedRun(String protocol) {
    TestTopic topic = TestTopic.create(1).write(0, "a", "b");
    setOffset(topic, 1_000);

    failureOf(KafkaErrors.OFFSET_GONE, () -> deliverAll(topic.settings(protocol)));

    assertThat(texts(deliverAll(topic.settings(protocol).onOffsetGone(OnOffsetGone.EARLIEST))))
        .containsExactly("a", "b");
    assertThat(topic.committed(0)).isEqualTo(2);
  }

  @Test
  void newGroupStartsAtWhatRetentionHasLeft() {
    TestTopic topic = TestTopic.create(2).write(0, "old", "kept").write(1, "old");
    removeBefore(topic, 0, 1);
    removeBefore(topic, 1, 1);

    assertThat(texts(deliverAll(topic.settings()))).containsExactly("kept");
  }

  @BothProtocols
  void latestHoldsAcrossRestartsAndSkipsNothingOfANewPartition(String protocol) {
    TestTopic topic = TestTopic.create(1).write(0, "before");
    try (Run run = new Run(topic.settings(protocol).start(Start.LATEST))) {
      run.open();
    }
    topic.ask(
        admin -> admin.createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(2))).all());
    topic.write(0, "while down").write(1, "in a new partition");

    assertThat(texts(deliverAll(topic.settings(protocol).start(Start.LATEST))))
        .containsExactlyInAnyOrder("while down", "in a new partition");
  }

  @Test
  void latestDoesNotSkipTheBacklogOfAGroupWhoseOffsetsHaveExpired(@TempDir Path state) {
    TestTopic topic = TestTopic.create(1).write(0, "before");
    KafkaSourceSettings.Builder settings = topic.settings().start(Start.LATEST);
    assertThat(texts(deliverAll(settings, state))).isEmpty();
    topic.write(0, "backlog");
    expireOffsets(topic);

    assertThat(failureOf(KafkaErrors.OFFSET_GONE, () -> deliverAll(settings, state)).render(false))
        .contains("expired", topic.name() + "/0", "offset: 1", "on_offset_gone");
    assertThat(topic.committed(0)).isNull();

    assertThat(texts(deliverAll(settings.onOffsetGone(OnOffsetGone.EARLIEST), state)))
        .containsExactly("before", "backlog");
    settings.onOffsetGone(OnOffsetGone.FAIL).group(topic.name() + "-new");
    assertThat(texts(deliverAll(settings, state))).isEmpty();
  }

  @Test
  void earliestReadsAgainAfterAnExpiryUnlessUnreadRecordsAreGoneToo(@TempDir Path state) {
    TestTopic topic = TestTopic.create(1).write(0, "a", "b");
    deliverAll(topic.settings(), state);
    removeBefore(topic, 0, 1);
    expireOffsets(topic);
    assertThat(texts(deliverAll(topic.settings(), state))).containsExactly("b");

    removeBefore(topic.write(0, "never read"), 0, 3);
    expireOffsets(topic);

    failureOf(KafkaErrors.OFFSET_GONE, () -> deliverAll(topic.settings(), state));
  }

  /** Leaves the group as a week without members does. */
  private static void expireOffsets(TestTopic topic) {
    topic.ask(admin -> admin.deleteConsumerGroups(List.of(topic.name())).all());
  }

  /** The group is at 2, and the partition holds 7 to 9. */
  private static TestTopic withRecordsRemovedUnread() {
    TestTopic topic = TestTopic.create(1).write(0, numbered("v", 10));
    setOffset(topic, 2);
    removeBefore(topic, 0, 7);
    return topic;
  }

  private static void setOffset(TestTopic topic, long offset) {
    var offsets = Map.of(topic.partition(0), new OffsetAndMetadata(offset));
    topic.ask(admin -> admin.alterConsumerGroupOffsets(topic.name(), offsets).all());
  }

  private static void removeBefore(TestTopic topic, int partition, long offset) {
    var records = Map.of(topic.partition(partition), RecordsToDelete.beforeOffset(offset));
    topic.ask(admin -> admin.deleteRecords(records).all());
  }

  private static KafkaProducer<String, String> transactional(TestTopic topic) {
    KafkaProducer<String, String> producer =
        topic.producer(Map.of("transactional.id", topic.name()));
    producer.initTransactions();
    return producer;
  }
}
