package dev.weir.simulation;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.Errors;
import dev.weir.api.report.Status;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.schedule.Mailbox;
import dev.weir.json.Json;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Slow stages and sinks, with the default times, on a fake clock. */
final class SlownessTest extends SteppedRun {
  private final MemorySource source = new MemorySource(1).batchSize(10_000);

  @Test
  void commitsKeepTheirIntervalThroughABatchThatTakesMinutes() {
    List<Instant> commits = new ArrayList<>(List.of(clock.now()));
    source.onCommit(
        (_, nextOffset) -> {
          assertThat(sink.rows().size()).isGreaterThanOrEqualTo((int) nextOffset);
          commits.add(clock.now());
        });
    start((items, _) -> items.tryMap(this::slowly));

    add(3_000);
    runUntil(() -> source.committed(0) == 3_000);

    for (int i = 1; i < commits.size(); i++) {
      assertThat(Duration.between(commits.get(i - 1), commits.get(i))).isLessThan(ofSeconds(6));
    }
    assertThat(sink.rows()).hasSize(3_000);
  }

  @Test
  void earlierBatchIsCommittedWhileOnePayloadFansOutSlowly() {
    List<Long> committedAtChild = new ArrayList<>();
    start(
        (items, _) ->
            items
                .<Item>flatMap(
                    (item, out) -> IntStream.range(0, item.id() * 500).forEach(_ -> out.emit(item)))
                .tryMap(this::slowly)
                .inspect(_ -> committedAtChild.add(source.committed(0))));
    source.batchSize(1);

    add(2);
    runUntil(() -> source.committed(0) == 2);

    assertThat(committedAtChild).hasSize(500).endsWith(1L);
  }

  @Test
  void sinkThatNeverAnswersShowsWithinSecondsAndUntilItDoes() {
    List<Status> statuses = new ArrayList<>();
    SinkScript silent =
        _ -> {
          for (int second = 0; second < 60; second++) {
            clock.await(new Mailbox(), ofSeconds(1).toNanos());
            statuses.add(status());
          }
          throw Errors.RESPONSE_TIMEOUT.because("no answer");
        };
    sink.next(silent, silent);
    start((items, _) -> items);

    add(1);
    runUntil(() -> source.committed(0) == 1 && status() == Status.RUNNING);

    assertThat(statuses.subList(0, 10)).containsOnly(Status.RUNNING);
    assertThat(statuses.subList(16, 120)).containsOnly(Status.RECOVERING);
  }

  private Item slowly(Item item) {
    clock.skip(ofMillis(20));
    return item;
  }

  private void start(ChainFactory<Item, Item> chain) {
    start(
        source,
        new Plan.Input<>(Json.lines(Item.class), null),
        chain,
        null,
        RecoverySettings.DEFAULT);
  }

  private void add(int count) {
    source.add(0, IntStream.range(0, count).mapToObj(id -> "{\"id\": " + id + "}").toList());
  }
}
