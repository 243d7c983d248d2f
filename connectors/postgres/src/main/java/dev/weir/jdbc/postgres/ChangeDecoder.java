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
 * Turns the messages of pgoutput (protocol version 1) into payloads.
 *
 * <p>A message consumes the same number of offsets whether or not it produces payloads, so that
 * offsets depend only on the WAL. An update consumes two, because it may become a delete and an
 * insert.
 */
final class ChangeDecoder {

  private static final String UNDEFINED_COLUMN = "42703";

  private final ChangeQueue queue;
  private final Relations relations;
  private final RowLookup lookup;
  private final Metrics.Counter lookups;
  private final Metrics.Counter superseded;
  private final Tuple before = new Tuple();
  private final Tuple after = new Tuple();

  private boolean inTransaction;
  private int transaction;
  private long commitLsn;
  private Instant commitTime = Commit.SERVER_EPOCH;
  private long boundaryLsn;
  private long boundaryOffset;

  ChangeDecoder(
      ChangeQueue queue, long lsn, Relations relations, RowLookup lookup, Metrics metrics) {
    this.queue = queue;
    this.relations = relations;
    this.lookup = lookup;
    this.boundaryLsn = lsn;
    this.boundaryOffset = queue.offset();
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

  /** The latest LSN before which every transaction has been decoded. */
  long boundaryLsn() {
    return boundaryLsn;
  }

  /** The offset of the first change after {@link #boundaryLsn()}. */
  long boundaryOffset() {
    return boundaryOffset;
  }

  /** Records that the server has sent every transaction that committed before this LSN. */
  void advanceTo(long lsn) {
    if (!inTransaction && lsn > boundaryLsn) {
      boundaryLsn = lsn;
      boundaryOffset = queue.offset();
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
    commitTime = Commit.SERVER_EPOCH.plus(commitMicros, ChronoUnit.MICROS);
    queue.recordCommit(new Commit(commitLsn, commitMicros));
    transaction = message.getInt();
  }

  /** A Commit message holds flags, the commit's start LSN, and then its end LSN. */
  private void commit(ByteBuffer message) {
    inTransaction = false;
    advanceTo(message.getLong(message.position() + 1 + Long.BYTES));
  }

  private void wholeRow(ByteBuffer message, Operation operation) {
    Relation relation = relationOrSkip(message, 1);
    if (relation != null) {
      message.get();
      after.read(message, relation);
      add(relation, relation.columns(), operation, after);
    }
  }

  /**
   * The message starts with the old row if the key has changed or the replica identity is FULL. A
   * row without a key is identified by all its values, so every update of it counts as a change of
   * key.
   */
  private void update(ByteBuffer message) {
    Relation relation = relationOrSkip(message, 2);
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
      after.fillFrom(before, /* takesNulls= */ false);
    }
    int[] key = relation.columns().keyIndexes();
    boolean keyChanged = hasOld && (key.length == 0 || !after.hasSameValues(before, key));
    if (keyChanged) {
      add(relation, relation.columns(), Operation.DELETE, before);
    } else {
      queue.skip(1);
    }
    Operation operation = keyChanged ? Operation.INSERT : Operation.UPDATE;
    if (after.isWhole()) {
      add(relation, relation.columns(), operation, after);
    } else {
      addWithFetchedValues(relation, operation);
    }
  }

  /**
   * Queries the unchanged TOAST values that the WAL omits. They may be newer than this change, but
   * then a later change sets them too. If the row is gone, a later change deletes it.
   */
  private void addWithFetchedValues(Relation relation, Operation operation) {
    lookup.awaitVisible(transaction);
    lookups.add(1);
    TableColumns columns = relation.columns();
    List<String> key = after.texts(columns.keyIndexes());
    Optional<Tuple> row;
    try {
      row = lookup.find(relation.table(), columns, key).map(now -> after.fillFrom(now, true));
    } catch (WeirException e) {
      if (!UNDEFINED_COLUMN.equals(e.field(ErrorField.SERVER_CODE))) {
        throw e;
      }
      // A column has been dropped or renamed since the change, so send the whole current row
      // instead.
      SourceTable table = relations.current(relation);
      columns = table.columns();
      row = lookup.find(table, columns, key);
    }
    if (row.isPresent()) {
      add(relation, columns, operation, row.get());
    } else {
      superseded.add(1);
      byte[] line = after.toLine();
      queue.add(originOf(relation, relation.columns()), operation, line, line.length, true);
    }
  }

  private void truncate(ByteBuffer message) {
    int count = message.getInt();
    message.get();
    for (int i = 0; i < count; i++) {
      Relation relation = relationOrSkip(message, 1);
      if (relation != null) {
        queue.addTruncate(originOf(relation, relation.columns()));
      }
    }
  }

  /** Reads a change's table. Skips the change and returns null if it is not to be delivered. */
  private @Nullable Relation relationOrSkip(ByteBuffer message, int offsets) {
    Relation relation = relations.get(message.getInt());
    if (relation == null || commitLsn < relation.state().since() || queue.hasDelivered(offsets)) {
      queue.skip(offsets);
      return null;
    }
    return relation;
  }

  private void add(Relation relation, TableColumns columns, Operation operation, Tuple row) {
    byte[] line = row.toLine();
    queue.add(originOf(relation, columns), operation, line, line.length, /* isSuperseded= */ false);
  }

  /**
   * Changes that are older than a repeated snapshot are delivered after it. They get the snapshot's
   * version, so that its rows do not override them.
   */
  private ChangeOrigin originOf(Relation relation, TableColumns columns) {
    long version = Math.max(commitLsn, relation.state().takenAt());
    return new ChangeOrigin(relation.table().name(), columns, version, commitTime);
  }
}
