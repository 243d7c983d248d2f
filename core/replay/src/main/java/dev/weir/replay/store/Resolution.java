package dev.weir.replay.store;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/**
 * The state of a batch of error records. It is stored as one row, so it applies to all of them
 * atomically.
 *
 * @param token identifies the batch; a later row with the same token replaces this one
 */
record Resolution(String pipeline, String token, State state, List<RecordVersion> records) {

  enum State {
    /** The batch is about to be replayed. Its records stay in the list. */
    SENDING,
    DELIVERED,
    PURGED
  }

  static Resolution fromRow(Row row) {
    ErrorRows.requireVersion(row.get("format_version"));
    try {
      return new Resolution(
          text(row, "pipeline"),
          text(row, "key"),
          State.valueOf(text(row, "state").toUpperCase(Locale.ROOT)),
          ((List<?>) requireNonNull(row.get("records")))
              .stream().map(each -> RecordVersion.parse((String) each)).toList());
    } catch (RuntimeException e) {
      throw Errors.STATE_CORRUPTED
          .causedBy(e)
          .with(ErrorField.REASON, "a resolution is incomplete");
    }
  }

  Row toRow() {
    return Row.of("format_version", ErrorRows.FORMAT_VERSION)
        .with("key", token)
        .with("pipeline", pipeline)
        .with("time", Instant.now())
        .with("state", state.name().toLowerCase(Locale.ROOT))
        .with("records", records.stream().map(RecordVersion::toString).toList());
  }

  private static String text(Row row, String name) {
    return (String) requireNonNull(row.get(name));
  }
}
