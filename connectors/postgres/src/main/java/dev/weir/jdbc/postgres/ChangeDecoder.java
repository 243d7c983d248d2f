package dev.weir.jdbc.postgres;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change.Operation;
import dev.weir.jdbc.postgres.Relations.Relation;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the messages of pgoutput's protocol version 1 into payloads.
 *
 * <p>A message takes the same number of offsets whether or not it gives payloads, so that offsets
 * depend on the log alone: an update takes two, since it may be a delete and an insert.
 */
final class ChangeDecoder {
  private static final Instant SERVER_EPOCH = Instant.parse("2000-01-01T00:00:00Z");
  private static final String UNDEFINED_COLUMN = "42703";

  private final Feed feed;
  private final Relations relations;
  private final RowLookup lookup;
  private final Metrics.Counter lookups;
  private final Metrics.Counter superseded;
  private final Tuple before = new Tuple();
  private final Tuple after = new Tuple();

  private boolean inTransaction;
  private int transaction;
  private long commitLsn;
  private Instant commitTime = SERVER_EPOCH;
  private long boundaryLsn;
  private long boundaryOffset;

  ChangeDecoder(Feed feed, long lsn, Relations relations, RowLookup lookup, Metrics metrics) {
    this.feed = feed;
    this.relations = relations;
    this.lookup = lookup;
    this.boundaryLsn = lsn;
    this.boundaryOffset = feed.offset();
    this.lookups =
        metrics.counter(
            "etl_postgres_lookups_total",
            "Rows fetched for a large value that an update left alone",
            Map.of());
    this.superseded =
        metrics.counter(
            "etl_postgres_superseded_total",
            "Updates whose row was gone when it was fetched",
            Map.of());
  }

  /** The latest position before which every transaction has been decoded. */
  long boundaryLsn() {
    return boundaryLsn;
  }

  /** The offset of the first change after {@link #boundaryLsn()}. */
  long boundaryOffset() {
    return boundaryOffset;
  }

  /** Takes note that the server has sent all that committed before a position. */
  void reach(long lsn) {
    if (!inTransaction && lsn > boundaryLsn) {
      boundaryLsn = lsn;
      boundaryOffset = feed.offset();
    }
  }

  void decode(ByteBuffer message) {
    try {
      dispatch(message);
    } catch (BufferUnderflowException | IndexOutOfBoundsException | IllegalArgumentException e) {
      throw Errors.BODY_INVALID
          .causedBy(e)
          .with(ErrorField.REASON, "pgoutput sent a message that is cut short or malformed");
    }
  }

  private void dispatch(ByteBuffer message) {
    switch (message.get()) {
      case 'B' -> begin(message);
      case 'C' -> commit(message);
      case 'R' -> relations.describe(message);
      case 'I' -> wholeRow(message, Operation.INSERT);
      case 'D' -> wholeRow(message, Operation.DELETE);
      case 'U' -> update(message);
      case 'T' -> truncate(message);
      case 'Y', 'O' -> {} // The name of a type, and the origin of a replicated transaction.
      default -> throw Errors.VERSION_UNSUPPORTED.because("pgoutput sent an unknown message");
    }
  }

  private void begin(ByteBuffer message) {
    inTransaction = true;
    commitLsn = message.getLong();
    long commitMicros = message.getLong();
    commitTime = SERVER_EPOCH.plus(commitMicros, ChronoUnit.MICROS);
    feed.noteRead(new Commit(commitLsn, commitMicros));
    transaction = message.getInt();
  }

  /** The end of the commit's record follows its flags and its start. */
  private void commit(ByteBuffer message) {
    inTransaction = false;
    reach(message.getLong(message.position() + 1 + Long.BYTES));
  }

  private void wholeRow(ByteBuffer message, Operation operation) {
    Relation relation = wanted(message, 1);
    if (relation != null) {
      message.get();
      after.read(message, relation);
      add(relation, relation.columns(), operation, after);
    }
  }

  /**
   * The old row comes first if the key has changed, or if the table's identity is full. A row with
   * no key is known only by all its values, so each update of it counts as a changed key.
   */
  private void update(ByteBuffer message) {
    Relation relation = wanted(message, 2);
    if (relation == null) {
      return;
    }
    boolean hasOld = message.get() != 'N';
    if (hasOld) {
      before.read(message, relation);
      message.get();
    }
    after.read(message, relation);
    if (hasOld) {
      after.fillFromOld(before);
    }
    int[] key = relation.columns().keyIndexes();
    boolean moved = hasOld && (key.length == 0 || !after.agreesWith(before, key));
    if (moved) {
      add(relation, relation.columns(), Operation.DELETE, before);
    } else {
      feed.skip(1);
    }
    Operation operation = moved ? Operation.INSERT : Operation.UPDATE;
    if (after.isWhole()) {
      add(relation, relation.columns(), operation, after);
    } else {
      addCompleted(relation, operation);
    }
  }

  /**
   * Fetches the values that the log leaves out. They may be newer than the change, but then a later
   * change sets them too; and if the row is gone, a later change deletes it.
   */
  private void addCompleted(Relation relation, Operation operation) {
    lookup.awaitVisible(transaction);
    lookups.add(1);
    Columns columns = relation.columns();
    List<String> key = after.texts(columns.keyIndexes());
    Optional<Tuple> row;
    try {
      row = lookup.find(relation.table(), columns, key);
      row.ifPresent(after::fillFromCurrent);
      row = row.map(_ -> after);
    } catch (WeirException e) {
      if (!UNDEFINED_COLUMN.equals(e.field(ErrorField.SERVER_CODE))) {
        throw e;
      }
      // A column has been dropped or renamed since, so only the present row can be had whole.
      SourceTable table = relations.present(relation);
      columns = table.columns();
      row = lookup.find(table, columns, key);
    }
    if (row.isPresent()) {
      add(relation, columns, operation, row.get());
    } else {
      superseded.add(1);
      feed.addSuperseded(originOf(relation, relation.columns()), operation, after.toLine());
    }
  }

  private void truncate(ByteBuffer message) {
    int count = message.getInt();
    message.get();
    for (int i = 0; i < count; i++) {
      Relation relation = wanted(message, 1);
      if (relation != null) {
        feed.addTruncate(originOf(relation, relation.columns()));
      }
    }
  }

  /** Reads which table a change is of. If the change is not to be given, skips its offsets. */
  private @Nullable Relation wanted(ByteBuffer message, int offsets) {
    Relation relation = relations.get(message.getInt());
    if (relation == null || commitLsn < relation.copy().since() || feed.hasDelivered(offsets)) {
      feed.skip(offsets);
      return null;
    }
    return relation;
  }

  private void add(Relation relation, Columns columns, Operation operation, Tuple row) {
    byte[] line = row.toLine();
    feed.add(originOf(relation, columns), operation, line, line.length);
  }

  /** Changes older than a repeated snapshot follow it, and must not lose against its rows. */
  private Origin originOf(Relation relation, Columns columns) {
    long version = Math.max(commitLsn, relation.copy().takenAt());
    return new Origin(relation.table().name(), columns, version, commitTime);
  }
}
