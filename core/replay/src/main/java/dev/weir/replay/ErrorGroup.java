package dev.weir.replay;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The error records of one stage and cause.
 *
 * @param field the failing field, if they name one
 * @param example the latest of them
 */
public record ErrorGroup(
    String stage,
    String code,
    @Nullable String field,
    long count,
    Instant first,
    Instant last,
    ErrorRecord example) {

  /** The form that {@code --json} and the REST API return. */
  public Row toRow() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("stage", stage);
    fields.put("code", code);
    fields.put("field", field);
    fields.put("count", count);
    fields.put("first", first);
    fields.put("last", last);
    fields.put("example", ErrorRows.toRow(example));
    return Row.copyOf(fields);
  }

  /** A filter that selects the group's records. */
  public ErrorFilter filter() {
    return ErrorFilter.ALL.withStage(stage).withCode(code).withField(requireNonNullElse(field, ""));
  }
}
