package dev.weir.kafka;

import static dev.weir.kafka.Run.pauseUntil;
import static dev.weir.kafka.Run.take;
import static dev.weir.kafka.TestTopic.numbered;
import static dev.weir.kafka.TestTopic.payloads;
import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.testkit.DrivenReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Partitions that move between the members of a group. One thread polls the members in turn. */
@Tag("at-least-once")
final class RebalanceIT {
  private static final List<String> VALUES = numbered("v", 10);

  @BothProtocols
  void newOwnerCarriesOnFromWhatTheOldOneDelivered(String protocol) {
    TestTopic topic = TestTopic.create(2).write(0, "old").write(1, "old");
    try (Run first = new Run(topic.settings(protocol));
        Run second = new Run(topic.settings(protocol))) {
      DrivenReader old = first.open();
      take(old, 2).forEach(old::deliver);
      pauseUntil(old, () -> first.lag(topic.lane(0)) != null && first.lag(topic.lane(1)) != null);
      topic.write(0, "new").write(1, "new");

      List<PolledBatch> moved = takeBeside(old, second.open(), 1);

      Lane lane = moved.getFirst().lane();
      assertThat(texts(moved)).containsExactly("new");
      assertThat(old.revoked()).containsExactly(lane);
      assertThat(first.lag(lane)).isNull();

      // An acknowledgement that comes too late must not rewind the new owner.
      old.commit(lane, 0);
      assertThat(topic.committed(Integer.parseInt(lane.part()))).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"classic,", "classic, RangeAssignor", "consumer,"})
  @Tag("bounded-memory")
  void pauseOutlastsARebalanceAndNothingOfTheRevokedLaneFollows(String protocol, String eager) {
    TestTopic topic = TestTopic.create(2).write(0, VALUES).write(1, VALUES);
    KafkaSourceSettings.Builder settings = topic.settings(protocol);
    if (eager != null) {
      settings.property(
          "partition.assignment.strategy", "org.apache.kafka.clients.consumer." + eager);
    }
    try (Run run = new Run(settings)) {
      DrivenReader paused = run.open();
      pauseUntil(paused, () -> run.lag(topic.lane(0)) != null);

      List<PolledBatch> moved = takeBeside(paused, run.open(), VALUES.size());
      List<PolledBatch> kept = take(paused, VALUES.size());

      assertThat(texts(moved)).isEqualTo(VALUES);
      assertThat(texts(kept)).isEqualTo(VALUES);
      assertThat(kept).extracting(PolledBatch::lane).doesNotContain(moved.getFirst().lane());
      assertThat(paused.poll()).isNull();
    }
  }

  @BothProtocols
  void lostLaneIsNeverCommitted(String protocol) {
    TestTopic topic = TestTopic.create(1).write(0, VALUES);
    try (Run stalling = new Run(topic.settings(protocol).property("max.poll.interval.ms", "1500"));
        Run healthy = new Run(topic.settings(protocol))) {
      DrivenReader stalled = stalling.open();
      take(stalled, VALUES.size());

      DrivenReader successor = healthy.open();
      assertThat(texts(take(successor, VALUES.size()))).isEqualTo(VALUES);
      successor.commit(topic.lane(0), 8);

      assertThat(stalled.reader().commit(Map.of(topic.lane(0), 3L))).isFalse();
      pauseUntil(stalled, () -> !stalled.lost().isEmpty());
      assertThat(stalled.lost()).containsExactly(topic.lane(0));
      assertThat(stalled.revoked()).isEmpty();
      assertThat(topic.committed(0)).isEqualTo(8);
    }
  }

  @BothProtocols
  @Tag("bounded-memory")
  void pausedReaderStaysInItsGroup(String protocol) {
    TestTopic topic = TestTopic.create(1).write(0, "a");
    try (Run run = new Run(topic.settings(protocol).property("max.poll.interval.ms", "1500"))) {
      DrivenReader reader = run.open();
      take(reader, 1);

      reader.pollWantingNothing(Duration.ofSeconds(2));

      assertThat(reader.lost()).isEmpty();
      assertThat(reader.reader().commit(Map.of(topic.lane(0), 1L))).isTrue();
    }
  }

  @Test
  void laneThatIsNotWantedHoldsUpNoOther() {
    TestTopic topic = TestTopic.create(2).write(0, "held back").write(1, "wanted");
    try (Run run = new Run(topic.settings())) {
      DrivenReader reader = run.open();
      PolledBatch first =
          await()
              .pollInSameThread()
              .forever()
              .until(
                  () -> reader.reader().poll(topic.lane(1)::equals, Duration.ofMillis(50)),
                  Objects::nonNull);

      assertThat(texts(List.of(first))).containsExactly("wanted");
      assertThat(texts(take(reader, 1))).containsExactly("held back");
    }
  }

  /** Takes payloads from {@code reader}, while {@code paused} polls and wants nothing. */
  private static List<PolledBatch> takeBeside(DrivenReader paused, DrivenReader reader, int count) {
    List<PolledBatch> batches = new ArrayList<>();
    pauseUntil(
        paused,
        () -> {
          Optional.ofNullable(reader.poll()).ifPresent(batches::add);
          return payloads(batches).size() >= count;
        });
    return batches;
  }
}
