package dev.weir.engine;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sink of one shard, which keeps every write and answers as the test says. */
public final class FakeSink implements Sink, SinkConnection<RowBlock> {
  private final List<Call> calls = new ArrayList<>();
  private final List<Row> stored = new ArrayList<>();
  private final List<Replica<RowBlock>> replicas = new ArrayList<>();
  private Function<Call, WriteResult> answers = _ -> WriteResult.WRITTEN;
  private @Nullable ChangeLayout layout;

  public record Call(String replica, String token, List<Row> rows) {}

  public FakeSink() {
    addReplica("a");
  }

  public void addReplica(String name) {
    replicas.add(new FakeReplica(name));
  }

  /** The function may throw. A call's rows are stored only if it returns {@code WRITTEN}. */
  public void answer(Function<Call, WriteResult> function) {
    answers = function;
  }

  /** Refuses each block that has a row with one of these texts, and does not say which row. */
  public void rejectTexts(Set<String> texts) {
    answer(
        call ->
            call.rows.stream().anyMatch(row -> texts.contains(String.valueOf(row.get("text"))))
                ? new WriteResult.SomeRowRejected(Errors.SINK_REJECTED.because("a bad row"))
                : WriteResult.WRITTEN);
  }

  public void applyChanges(ChangeLayout changeLayout) {
    layout = changeLayout;
  }

  public List<Call> calls() {
    return calls;
  }

  public List<Row> stored() {
    return stored;
  }

  /** The values of one field in the stored rows. */
  public List<String> stored(String field) {
    return stored.stream().map(row -> String.valueOf(row.get(field))).toList();
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return this;
  }

  @Override
  public Table<RowBlock> describe() {
    return new RowTable(Type.Struct.OPEN, false, layout);
  }

  @Override
  public List<List<Replica<RowBlock>>> shards() {
    return List.of(replicas);
  }

  private final class FakeReplica implements Replica<RowBlock> {
    private final String name;

    FakeReplica(String name) {
      this.name = name;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public WriteResult write(RowBlock block, String token) {
      Call call = new Call(name, token, block.rows());
      calls.add(call);
      WriteResult result = answers.apply(call);
      if (result.equals(WriteResult.WRITTEN)) {
        stored.addAll(block.rows());
      }
      return result;
    }

    @Override
    public void truncate(String target, String token) {
      stored.clear();
    }
  }
}
