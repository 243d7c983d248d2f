package dev.weir.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorIds;
import dev.weir.engine.errors.ErrorRows;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What has become of a group of error records. It is one stored row, so it holds for all of them or
 * for none.
 *
 * @param token names the group, whose later row replaces this one
 */
record Resolution(String pipeline, String token, State state, List<Version> records) {
  /** With this many records, a row is about 250 KB. */
  static final int MAX_RECORDS = 5_000;

  enum State {
    /** About to be replayed as one batch, with the token. They stay in the list. */
    SENDING,
    DELIVERED,
    PURGED
  }

  static String tokenOf(String pipeline, List<Version> records) {
    return ErrorIds.digest(pipeline, records);
  }

  static Resolution fromRow(Row row) {
    ErrorRows.requireVersion(row.get("format_version"));
    try {
      return new Resolution(
          text(row, "pipeline"),
          text(row, "key"),
          State.valueOf(text(row, "state").toUpperCase(Locale.ROOT)),
          ((List<?>) requireNonNull(row.get("records")))
              .stream().map(each -> Version.parse((String) each)).toList());
    } catch (RuntimeException e) {
      throw Errors.STATE_CORRUPTED
          .causedBy(e)
          .with(ErrorField.REASON, "a resolution is incomplete");
    }
  }

  Row toRow() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("format_version", ErrorRows.FORMAT_VERSION);
    fields.put("key", token);
    fields.put("pipeline", pipeline);
    fields.put("time", Instant.now());
    fields.put("state", state.name().toLowerCase(Locale.ROOT));
    fields.put("records", records.stream().map(Version::toString).toList());
    return Row.copyOf(fields);
  }

  private static String text(Row row, String name) {
    return (String) requireNonNull(row.get(name));
  }
}
