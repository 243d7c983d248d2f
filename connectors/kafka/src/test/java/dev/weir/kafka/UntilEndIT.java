package dev.weir.kafka;

import static dev.weir.kafka.Run.pauseUntil;
import static dev.weir.kafka.Run.take;
import static dev.weir.kafka.TestTopic.join;
import static dev.weir.kafka.TestTopic.numbered;
import static dev.weir.kafka.TestTopic.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.testkit.DrivenReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** When a finite run is over. */
final class UntilEndIT {
  @BothProtocols
  void nothingWrittenAfterConnectingIsReadEvenByALaterReader(String protocol) {
    TestTopic topic = TestTopic.create(2).write(0, "before");
    try (Run run = new Run(topic.settings(protocol).untilEnd())) {
      topic.write(0, "after").write(1, "after");
      try (DrivenReader failing = run.open()) {
        assertThat(texts(failing.readToEnd())).containsExactly("before");
      }

      assertThat(texts(run.open().deliverToEnd())).containsExactly("before");
    }
    assertThat(topic.committed(0)).isEqualTo(1);
  }

  @BothProtocols
  void moreWorkersThanPartitionsReadEverythingAndAllFinish(String protocol) {
    List<String> first = numbered("a", 3_000);
    List<String> second = numbered("b", 3_000);
    TestTopic topic = TestTopic.create(3).write(0, first).write(2, second);
    List<String> read = new ArrayList<>();
    try (Run run = new Run(topic.settings(protocol).untilEnd());
        ExecutorService threads = Executors.newCachedThreadPool()) {
      Stream.generate(run::open)
          .limit(4)
          .map(reader -> threads.submit(() -> deliverAndLeave(reader)))
          .toList()
          .forEach(worker -> read.addAll(texts(join(worker))));
    }

    assertThat(new HashSet<>(read)).hasSize(6_000);
    assertThat(List.of(topic.committed(0), topic.committed(2))).containsOnly(3_000L);
  }

  @BothProtocols
  @Tag("at-least-once")
  void runWaitsForAnotherProcessAndTakesOverWhatItLeaves(String protocol) {
    TestTopic topic = TestTopic.create(2).write(0, "a").write(1, "b");
    try (Run other = new Run(topic.settings(protocol));
        Run run = new Run(topic.settings(protocol).untilEnd())) {
      DrivenReader stuck = other.open();
      take(stuck, 2);
      DrivenReader reader = run.open();
      List<PolledBatch> own = readOwnShare(reader, stuck);

      stuck.close();
      own.addAll(reader.deliverToEnd());

      assertThat(texts(own)).containsExactlyInAnyOrder("a", "b");
    }
  }

  @BothProtocols
  void runEndsOnceAnotherProcessHasCommittedItsShare(String protocol) {
    TestTopic topic = TestTopic.create(2).write(0, "a").write(1, "b");
    try (Run other = new Run(topic.settings(protocol));
        Run run = new Run(topic.settings(protocol).untilEnd())) {
      DrivenReader endless = other.open();
      take(endless, 2);
      DrivenReader reader = run.open();
      Lane own = readOwnShare(reader, endless).getFirst().lane();

      endless.commit(own.equals(topic.lane(0)) ? topic.lane(1) : topic.lane(0), 1);

      assertThat(reader.readToEnd()).isEmpty();
    }
  }

  /** Reads the one record that comes to {@code reader}, which must not think the run is over. */
  private static List<PolledBatch> readOwnShare(DrivenReader reader, DrivenReader neighbour) {
    List<PolledBatch> own = new ArrayList<>();
    pauseUntil(
        neighbour,
        () -> {
          Optional.ofNullable(reader.poll()).ifPresent(own::add);
          assertThat(reader.isExhausted()).isFalse();
          return !own.isEmpty();
        });
    own.forEach(reader::deliver);
    return own;
  }

  private static List<PolledBatch> deliverAndLeave(DrivenReader reader) {
    try (reader) {
      return reader.deliverToEnd();
    }
  }
}
