package dev.weir.engine.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.type.Row;
import dev.weir.engine.FakeRun;
import dev.weir.engine.FakeSink;
import dev.weir.engine.schedule.Mailbox;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class ShardTest {
  private final FakeRun run = new FakeRun();
  private final FakeSink sink = run.sink;
  private final Mailbox mailbox = new Mailbox();
  private final WeirException outage = Errors.CONNECTION_FAILED.because("a test");
  private @Nullable SinkDelivery delivery;

  @Test
  void laterBatchWaitsWhileAnEarlierOneIsRetriedWithTheSameToken() {
    failFirstWrites(3);
    submit("a");
    submit("b");

    runFor(Duration.ofSeconds(2));

    assertThat(sink.stored("text")).containsExactly("a", "b");
    List<String> tokens = sink.calls().stream().map(FakeSink.Call::token).toList();
    assertThat(tokens).hasSize(5);
    assertThat(tokens.subList(0, 4))
        .containsOnly(tokens.getFirst())
        .doesNotContain(tokens.getLast());
  }

  @Test
  void failedWriteGoesToAnotherReplicaWithNoWait() {
    sink.addReplica("b");
    failFirstWrites(1);
    submit("a");

    runFor(Duration.ofMillis(30));

    assertThat(sink.calls()).map(FakeSink.Call::replica).containsExactly("a", "b");
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void longOutageGoesIntoRecoveryAndRejectsNoRow() {
    failFirstWrites(Integer.MAX_VALUE);
    FakeSender sender = submit("a");
    runFor(Duration.ofSeconds(40));
    assertThat(delivery().isRecovering()).isTrue();
    assertThat(sender.outcomes).isEmpty();

    failFirstWrites(0);
    runFor(Duration.ofSeconds(40));

    assertThat(delivery().isRecovering()).isFalse();
    assertThat(sender.outcomes).containsExactly(new BatchOutcome.Delivered(1, List.of()));
  }

  @Test
  void batchIsAbandonedAfterItsQuickRetriesIfRecoveryIsOff() {
    run.recovery = RecoverySettings.DISABLED;
    failFirstWrites(Integer.MAX_VALUE);
    FakeSender sender = submit("a");

    runFor(Duration.ofSeconds(40));

    assertThat(sender.outcomes).containsExactly(new BatchOutcome.Abandoned(outage));
  }

  @Test
  void writeThatGetsNoAnswerShowsAsAnOutageAfter15Seconds() {
    submit("a");
    mailbox.runTasks();
    delivery().step(0);

    delivery().step(Duration.ofSeconds(14).toNanos());
    assertThat(delivery().outage()).isNull();

    delivery().step(Duration.ofSeconds(15).toNanos());
    assertThat(delivery().outage()).hasMessageContaining("no answer for 15 s");
  }

  @Property(tries = 100, seed = "1")
  @net.jqwik.api.Tag("one-bad-row")
  void rejectedRowsAreIsolatedAndTheOthersAreWrittenOnceInOrder(
      @ForAll @Size(min = 1, max = 30) List<Boolean> isBad) {
    String[] texts = new String[isBad.size()];
    Arrays.setAll(texts, row -> isBad.get(row) ? "bad" : "row " + row);
    sink.stored().clear();
    sink.rejectTexts(Set.of("bad"));
    FakeSender sender = submit(texts);

    runFor(Duration.ofSeconds(1));

    assertThat(sink.stored("text"))
        .isEqualTo(Stream.of(texts).filter(text -> !text.equals("bad")).toList());
    assertThat(sender.rejectedRows())
        .isEqualTo(IntStream.range(0, texts.length).filter(isBad::get).boxed().toList());
    assertThat(sender.outcomes.getLast()).isInstanceOf(BatchOutcome.Delivered.class);
  }

  @Test
  @Tag("one-bad-row")
  void rowsThatTheSinkNamesOneAtATimeKeepTheirIndexesInTheBatch() {
    sink.answer(
        call -> {
          int bad = call.rows().indexOf(Row.of("text", "bad"));
          return bad < 0
              ? WriteResult.WRITTEN
              : new WriteResult.RowsAtFault(Map.of(bad, Errors.SINK_REJECTED.because("a test")));
        });
    FakeSender sender = submit("bad", "b", "bad", "d");

    runFor(Duration.ofSeconds(1));

    assertThat(sender.rejectedRows()).containsExactly(0, 2);
    assertThat(sink.stored("text")).containsExactly("b", "d");
  }

  @Test
  void cancelledSearchReportsTheRowsThatAreLeftUnwritten() {
    sink.rejectTexts(Set.of("bad"));
    FakeSender sender = submit("a", "bad");
    sender.cancellation = Errors.ERROR_LIMIT_EXCEEDED.because("a test");

    runFor(Duration.ofSeconds(1));

    assertThat(sender.outcomes)
        .containsExactly(
            new BatchOutcome.Cancelled(
                0, List.of(), BitSet.valueOf(new long[] {0b11}), sender.cancellation));
  }

  @Test
  void withdrawnRowsAreLeftOutOfAFirstAttemptButNotOfARetry() {
    failFirstWrites(1);
    FakeSender sender = submit("a", "b", "c");
    sender.withdrawn.set(0);
    runFor(Duration.ofMillis(20));
    sender.withdrawn.set(1);

    runFor(Duration.ofSeconds(1));

    assertThat(sink.stored("text")).containsExactly("b", "c");
  }

  private void failFirstWrites(int count) {
    sink.answer(
        _ -> {
          if (sink.calls().size() <= count) {
            throw outage;
          }
          return WriteResult.WRITTEN;
        });
  }

  private FakeSender submit(String... texts) {
    FakeSender sender = new FakeSender();
    Block block = new RowBlock(Stream.of(texts).map(text -> Row.of("text", text)).toList(), 0);
    delivery().submit(0, new SealedBatch(delivery().table(), block, sender));
    return sender;
  }

  /** Does the coordinator's work every 10 ms. */
  private void runFor(Duration time) {
    for (long millis = 0; millis < time.toMillis(); millis += 10) {
      mailbox.runTasks();
      delivery().step(run.scheduler.nanoTime());
      run.scheduler.runCalls();
      run.scheduler.advance(Duration.ofMillis(10));
    }
  }

  /** Connects at the first call, once the test has set up the sink. */
  @SuppressWarnings("unchecked") // It is given only blocks of rows.
  private SinkDelivery delivery() {
    if (delivery == null) {
      SinkConnection<Block> connection = (SinkConnection<Block>) (SinkConnection<?>) sink;
      ConnectedSink connected = new ConnectedSink("sink", sink, connection, Batching.DEFAULT, 1);
      delivery = new SinkDelivery(run.context(), mailbox, connected);
    }
    return delivery;
  }

  private static final class FakeSender implements SealedBatch.Sender {
    final List<BatchOutcome> outcomes = new ArrayList<>();
    final BitSet withdrawn = new BitSet();
    @Nullable WeirException cancellation;

    List<Integer> rejectedRows() {
      return outcomes.stream()
          .flatMap(outcome -> outcome.rejections().stream())
          .map(BatchOutcome.Rejection::row)
          .toList();
    }

    @Override
    public BitSet withdrawnRows() {
      return withdrawn;
    }

    @Override
    public @Nullable WeirException cancellation() {
      return cancellation;
    }

    @Override
    public boolean isOverloaded() {
      return false;
    }

    @Override
    public void acknowledge(BatchOutcome outcome) {
      outcomes.add(outcome);
    }
  }
}
