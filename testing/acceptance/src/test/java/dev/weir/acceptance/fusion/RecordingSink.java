package dev.weir.acceptance.fusion;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Keeps the rows of a table in order. It rejects some rows only once they are sent. */
final class RecordingSink implements Sink, SinkConnection<RowBlock>, Replica<RowBlock> {
  private Table<RowBlock> table;
  private Table<RowBlock> laterTable;
  private final Predicate<Row> rejects;
  private final List<Row> rows = new ArrayList<>();

  RecordingSink(Table<RowBlock> table, Predicate<Row> rejects) {
    this.table = table;
    this.laterTable = table;
    this.rejects = rejects;
  }

  /** Changes the table as soon as the engine has described it. */
  synchronized void alterAfterFirstLook(Table<RowBlock> altered) {
    laterTable = altered;
  }

  synchronized List<Row> rows() {
    return List.copyOf(rows);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return this;
  }

  @Override
  public String description() {
    return name();
  }

  @Override
  public synchronized Table<RowBlock> describe() {
    Table<RowBlock> described = table;
    table = laterTable;
    return described;
  }

  @Override
  public List<List<Replica<RowBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public String name() {
    return "recording";
  }

  @Override
  public synchronized WriteResult write(RowBlock block, String token) {
    Map<Integer, WeirException> rejected = new HashMap<>();
    for (int i = 0; i < block.rowCount(); i++) {
      if (rejects.test(block.row(i))) {
        rejected.put(i, Errors.VALUE_INVALID.because("the server refuses the row"));
      } else {
        rows.add(block.row(i));
      }
    }
    return new WriteResult.RowsRejected(rejected);
  }
}
