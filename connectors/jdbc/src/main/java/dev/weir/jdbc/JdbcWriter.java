package dev.weir.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes each batch in one transaction, against the table as it is then. A transaction that fails
 * for any cause but a row takes its connection with it, so the next one starts afresh.
 */
final class JdbcWriter implements SimpleSink.Writer {
  private final JdbcSettings settings;
  private final Dialect dialect;
  private final SinkContext context;
  private final @Nullable Changes changes;
  private final UnansweredCommits unanswered;

  // Volatile, because the run may end while a write is under way.
  private volatile @Nullable Connection connection;

  JdbcWriter(JdbcSettings settings, Dialect dialect, SinkContext context) {
    this.settings = settings;
    this.dialect = dialect;
    this.context = context;
    this.unanswered = new UnansweredCommits(dialect);
    boolean applies = context.isChangeStream() && !settings.key().isEmpty();
    this.changes = applies ? new Changes(dialect, settings.key()) : null;
  }

  @Override
  public Type.Struct columns() {
    return inTransaction((_, table) -> changes == null ? table.struct() : changes.struct(table));
  }

  @Override
  public @Nullable ChangeLayout changeLayout() {
    return changes == null ? null : changes.layout();
  }

  /** Unlike TRUNCATE, a delete blocks no reader and needs no privilege of its own. */
  @Override
  public void truncate(String target) {
    inTransaction(
        (database, table) -> {
          if (table.layout().exists()) {
            Sql.execute(database, "DELETE FROM " + table.sql());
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
    return inTransaction(
        (database, table) -> KeyLookup.find(rows, database, dialect, table, settings.table()));
  }

  @Override
  public boolean ignoresUnknownFields() {
    return settings.ignoreUnknownFields();
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    unanswered.begin(token);
    AtomicInteger suspect = new AtomicInteger(-1);
    try {
      return inTransaction((database, table) -> write(rows, database, table, suspect::set));
    } catch (WeirException failure) {
      if (failure.failureClass() == FailureClass.RECORD) {
        return afterRefusal(failure, suspect.get(), rows.size());
      }
      if (failure.descriptor().equals(Errors.SCHEMA_MISMATCH)) {
        return new WriteResult.TableChanged(failure);
      }
      throw failure;
    }
  }

  private WriteResult write(
      List<Row> rows, Connection database, TargetTable table, IntConsumer onSuspect)
      throws SQLException {
    WriteResult result =
        resultOf(
            changes == null
                ? insert(new Batch(rows, table, onSuspect), database, table)
                : changes.apply(rows, database, table, onSuspect));
    // An upsert can simply be repeated.
    if (!replacesByKey()) {
      unanswered.aboutToCommit(database, result);
    }
    return result;
  }

  /** The rows may only have met their own copies. */
  private WriteResult afterRefusal(WeirException refusal, int suspect, int rows) {
    WriteResult search =
        suspect >= 0 && rows > 1
            ? splitAround(suspect, rows)
            : new WriteResult.SomeRowRejected(refusal);
    return unanswered.isEmpty()
        ? search
        : inTransaction(
            (database, _) -> requireNonNullElse(unanswered.committed(database), search));
  }

  /** The suspect goes alone. The cut in the middle keeps wrong guesses as cheap as halving. */
  private static WriteResult splitAround(int suspect, int rows) {
    int[] cuts =
        IntStream.of(0, suspect, suspect + 1, rows / 2, rows).sorted().distinct().toArray();
    return new WriteResult.Split(
        IntStream.range(1, cuts.length)
            .mapToObj(i -> IntStream.range(cuts[i - 1], cuts[i]).toArray())
            .toList());
  }

  private Map<Integer, WeirException> insert(Batch batch, Connection database, TargetTable table)
      throws SQLException {
    dialect.insert(database, table, batch);
    return batch.rejected();
  }

  private WriteResult resultOf(Map<Integer, WeirException> rejected) {
    rejected.values().forEach(cause -> cause.with(ErrorField.RESOURCE, settings.table()));
    return new WriteResult.RowsRejected(rejected);
  }

  private <T> T inTransaction(Work<T> work) {
    boolean reusable = false;
    try {
      Connection database = connected();
      database.setAutoCommit(false);
      T result = work.run(database, new TargetTable(database, settings, dialect, context));
      database.setAutoCommit(true);
      reusable = true;
      return result;
    } catch (SQLException e) {
      WeirException failure = dialect.classify(e).with(ErrorField.RESOURCE, settings.table());
      // The search for a bad row takes many transactions.
      reusable = failure.failureClass() == FailureClass.RECORD && rollBack();
      throw failure;
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.table());
    } finally {
      if (!reusable) {
        close();
      }
    }
  }

  private boolean rollBack() {
    Connection database = connection;
    if (database == null) {
      return false;
    }
    try {
      database.rollback();
      database.setAutoCommit(true);
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  private Connection connected() throws SQLException {
    Connection database = connection;
    if (database == null) {
      database = dialect.connect(settings, context.isCheck());
      connection = database;
    }
    return database;
  }

  @Override
  public void close() {
    Connection database = connection;
    connection = null;
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException _) {
      // What was committed is durable, and the rest is rolled back.
    }
  }

  private interface Work<T> {
    T run(Connection database, TargetTable table) throws SQLException;
  }
}
