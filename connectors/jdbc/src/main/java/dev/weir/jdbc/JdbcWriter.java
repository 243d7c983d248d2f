package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.RowTable;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.sql.SQLException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes each batch in one transaction, and isolates the rows that the database rejects. */
final class JdbcWriter implements RowSink.Writer {
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final Type.Struct recordType;
  private final Transactions transactions;
  private final @Nullable ChangeApplier changes;

  /** The results of the current batch's attempts that got as far as the commit, by transaction. */
  private final Map<Long, WriteResult> inDoubt = new LinkedHashMap<>();

  private String currentToken = "";

  JdbcWriter(JdbcSettings settings, Dialect dialect, SinkContext context) {
    this.settings = settings;
    this.dialect = dialect;
    this.recordType = context.recordType();
    this.transactions = new Transactions(settings, dialect, context);
    boolean appliesChanges = context.isChangeStream() && !settings.key().isEmpty();
    this.changes = appliesChanges ? new ChangeApplier(settings.key()) : null;
  }

  /** A table whose blocks are encoded for COPY if that is possible, and otherwise rows. */
  Table<?> describe() {
    return transactions.run(
        table -> {
          if (changes != null) {
            return new RowTable(
                changes.struct(table, recordType), ignoresUnknownFields(), changeLayout());
          }
          Type.Struct struct = table.struct();
          List<BinaryColumn> binary =
              dialect instanceof PostgresDialect && !struct.open()
                  ? BinaryColumn.allOf(table.layout().columns())
                  : null;
          return binary == null
              ? new RowTable(struct, ignoresUnknownFields())
              : new CopyTable(struct, ignoresUnknownFields(), binary);
        });
  }

  @Override
  public Type.Struct columns() {
    return describe().struct();
  }

  @Override
  public @Nullable ChangeLayout changeLayout() {
    return changes == null
        ? null
        : new ChangeLayout.ByColumns(settings.key(), ChangeLayout.DELETED, null);
  }

  /** Unlike TRUNCATE, a delete blocks no reader and needs no privilege of its own. */
  @Override
  public void truncate(String target) {
    transactions.run(
        table -> {
          if (table.layout().exists()) {
            table.execute("DELETE FROM " + table.sql());
          }
          return table;
        });
  }

  @Override
  public boolean replacesByKey() {
    return !settings.key().isEmpty();
  }

  @Override
  public int[] mayOverwrite(List<Row> rows) {
    return transactions.run(table -> new ExistingRowLookup(table).withExistingKeys(rows));
  }

  @Override
  public boolean ignoresUnknownFields() {
    return settings.ignoreUnknownFields();
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    return write(new RowBlock(rows, 0), token);
  }

  WriteResult write(Block block, String token) {
    if (!token.equals(currentToken)) {
      currentToken = token;
      inDoubt.clear();
    }
    return attempt(block, null);
  }

  /** The first attempt assumes that all rows are good. The second isolates the bad ones. */
  private WriteResult attempt(Block block, @Nullable WeirException firstFailure) {
    try {
      return transactions.run(table -> write(block, table, firstFailure));
    } catch (WeirException failure) {
      if (failure.failureClass() == FailureClass.RECORD) {
        return firstFailure == null
            ? resultOfLostCommit().orElseGet(() -> attempt(block, failure))
            : afterSecondFailure(failure, rowsOf(block));
      }
      if (failure.descriptor().equals(Errors.SCHEMA_MISMATCH)) {
        return new WriteResult.TableChanged(failure);
      }
      throw failure;
    }
  }

  /**
   * If an attempt committed and only the reply was lost, a unique index rejects the next one
   * although the rows are good. The server is asked only after a rejection, because after a crash
   * it may reuse the id of a lost transaction.
   */
  private Optional<WriteResult> resultOfLostCommit() {
    return inDoubt.keySet().stream()
        .filter(id -> transactions.run(table -> dialect.isCommitted(table.connection(), id)))
        .findFirst()
        .map(inDoubt::get);
  }

  private WriteResult write(Block block, TargetTable table, @Nullable WeirException firstFailure)
      throws SQLException {
    Map<Integer, WeirException> rejected =
        changes == null
            ? insert(block, table, firstFailure)
            : changes.apply(rowsOf(block), table, firstFailure);
    rejected.values().forEach(cause -> cause.with(ErrorField.RESOURCE, settings.table()));
    WriteResult result = new WriteResult.RowsRejected(rejected);
    // An upsert is safe to repeat, so its commits need no tracking.
    if (!replacesByKey()) {
      dialect.transactionId(table.connection()).ifPresent(id -> inDoubt.put(id, result));
    }
    return result;
  }

  /** Splits off the rows that are already stored, or else asks the engine to halve the batch. */
  private WriteResult afterSecondFailure(WeirException failure, List<Row> rows) {
    int[] copies = mayBeCopy(failure) ? copiesIn(rows) : new int[0];
    if (copies.length == rows.size()) {
      return WriteResult.WRITTEN;
    }
    if (copies.length > 0) {
      IntStream others =
          IntStream.range(0, rows.size()).filter(row -> Arrays.binarySearch(copies, row) < 0);
      return new WriteResult.Split(List.of(copies, others.toArray()));
    }
    return new WriteResult.SomeRowRejected(failure);
  }

  private boolean mayBeCopy(WeirException failure) {
    return !replacesByKey() && dialect.isDuplicate(failure);
  }

  /**
   * Finds the rows that are already stored. That costs more than writing them, so it gives up
   * unless the first row is one.
   */
  private int[] copiesIn(List<Row> rows) {
    try {
      return transactions.run(
          table -> {
            ExistingRowLookup stored = new ExistingRowLookup(table);
            int[] sampled = stored.copiesAmong(rows, 0);
            return sampled.length == 0 || rows.size() == 1
                ? sampled
                : stored.copiesAmong(rows, IntStream.range(0, rows.size()).toArray());
          });
    } catch (WeirException failure) {
      // The server cannot parse some row's value. Halving the batch isolates that row.
      InsertBatch.requireRecordError(failure);
      return new int[0];
    }
  }

  private Map<Integer, WeirException> insert(
      Block block, TargetTable table, @Nullable WeirException firstFailure) throws SQLException {
    InsertBatch batch = new InsertBatch(block, table, firstFailure);
    dialect.insert(table, batch);
    Map<Integer, WeirException> rejected = batch.rejected();
    int[] duplicates =
        rejected.entrySet().stream()
            .filter(row -> mayBeCopy(row.getValue()))
            .mapToInt(Map.Entry::getKey)
            .toArray();
    for (int copy : new ExistingRowLookup(table).copiesAmong(rowsOf(block), duplicates)) {
      rejected.remove(copy);
    }
    return rejected;
  }

  /** A view, which decodes a row each time that it is asked for. */
  static List<Row> rowsOf(Block block) {
    return new AbstractList<>() {
      @Override
      public Row get(int index) {
        return block.row(index);
      }

      @Override
      public int size() {
        return block.rowCount();
      }
    };
  }

  @Override
  public void close() {
    transactions.close();
  }
}
