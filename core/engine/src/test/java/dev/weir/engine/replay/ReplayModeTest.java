package dev.weir.engine.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.engine.FakeRun;
import dev.weir.engine.FakeSource;
import dev.weir.engine.plan.Mode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

final class ReplayModeTest {
  private final FakeRun run = new FakeRun();
  private final StoredSource source = new StoredSource();

  @Test
  void onlyTheStoredChildOfAFanOutIsSentAgain() {
    Stored stored = add("a b c", List.of(0, 2));

    replay(
        (rows, _) ->
            rows.flatMap(
                (row, out) ->
                    Stream.of(FakeRun.textOf(row).split(" ", -1))
                        .forEach(word -> out.emit(Row.of("text", word)))));

    assertThat(run.sink.stored("text")).containsExactly("b");
    assertThat(stored.rows).isEqualTo(1);
  }

  @Test
  void rowThatIsRejectedAgainGoesToItsPayloadAndNotToTheErrorDestination() {
    Stored stored = add("bad", List.of(0));
    run.sink.rejectTexts(Set.of("bad"));

    replay((rows, _) -> rows);

    assertThat(stored.rows).isZero();
    assertThat(stored.failures).map(ErrorRecord::stage).containsExactly("sink");
    assertThat(run.errors.stored()).isEmpty();
  }

  @Test
  void policyFailDoesNotEndAReplay() {
    Stored first = add("x", List.of(0));
    add("2", List.of(0));

    replay(
        (rows, _) ->
            rows.tryFilter(row -> Long.parseLong(FakeRun.textOf(row)) > 0, ErrorPolicy.FAIL));

    assertThat(first.failures).hasSize(1);
    assertThat(run.sink.stored("text")).containsExactly("2");
  }

  @Test
  void dedupeDropsNothingAndEachPolledBatchIsWrittenByItself() {
    add("a", List.of(0));
    add("a", List.of(0));

    replay((rows, _) -> rows.dedupe(FakeRun::textOf, 10, ErrorPolicy.FAIL));

    assertThat(run.sink.calls()).map(call -> call.rows().size()).containsExactly(1, 1);
  }

  private void replay(ChainFactory<Row, Row> chain) {
    run.run(Mode.REPLAY, source, chain);
  }

  private Stored add(String text, List<Integer> path) {
    Stored stored = new Stored(text, path);
    source.add(new PolledBatch(FakeSource.LANE, List.of(stored), 1, 0));
    return stored;
  }

  private static final class StoredSource extends FakeSource implements ReplaySource {
    @Override
    public SinkConnection<Block> writingTo(String sink, SinkConnection<Block> connection) {
      return connection;
    }
  }

  /** The payload of one error record, which has this path. */
  private static final class Stored implements Replayed {
    final List<ErrorRecord> failures = new ArrayList<>();
    int rows;
    private final String text;
    private final List<Integer> path;

    Stored(String text, List<Integer> path) {
      this.text = text;
      this.path = path;
    }

    @Override
    public boolean admits(List<Integer> asked, Object record) {
      return path.subList(0, asked.size()).equals(asked);
    }

    @Override
    public void countRows(String sink, IntFunction<List<Integer>> pathAfter, int count) {
      rows += count;
    }

    @Override
    public void failed(ErrorRecord failure) {
      failures.add(failure);
    }

    @Override
    public @Nullable String entryStage() {
      return null;
    }

    @Override
    public long place() {
      return 0;
    }

    @Override
    public ByteBuffer value() {
      return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public Lane lane() {
      return FakeSource.LANE;
    }

    @Override
    public long offset() {
      return 7;
    }
  }
}
