package dev.weir.api.source;

import dev.weir.api.type.Row;
import java.util.Locale;

/**
 * What has happened to a row of a table: the {@link Meta#change()} of a change stream's payload.
 *
 * <p>If the operation {@linkplain Operation#hasRow() has a row}, the payload holds the whole new
 * row, because steps may read any field and sinks replace whole rows. The payload of a truncate, or
 * of a delete by key, is never decoded, so its value may be null. A delete from a table without a
 * key holds the old row, which passes through the stages like any other. A changed key is a delete
 * and an insert. All changes of a table are in one lane, in the order in which they were made.
 *
 * @param table as users name it in {@code meta.table}: one of {@link SourceConnection#tables()}
 * @param key the key's columns as plain values, always in the same order. It is empty for a
 *     truncate, and for a table that has no key.
 * @param version is not negative, and never decreases from one change of a key to the next, even
 *     across runs. If two changes have the same version, as within a transaction, the later wins.
 */
public record Change(Operation operation, String table, Row key, long version) {

  /** The field that names the operation, in a log of changes. */
  public static final String OPERATION_FIELD = "change_operation";

  /** The kinds of change. */
  public enum Operation {
    /** The row was there when the table was first read. */
    SNAPSHOT,
    INSERT,
    UPDATE,
    DELETE,
    /** Every row of the table is deleted. */
    TRUNCATE;

    private final String text = name().toLowerCase(Locale.ROOT);

    /** Whether the change leaves a row, which its payload holds. */
    public boolean hasRow() {
      return this != DELETE && this != TRUNCATE;
    }

    /** The name in lower case, as expressions and logs of changes show it. */
    @Override
    public String toString() {
      return text;
    }
  }
}
