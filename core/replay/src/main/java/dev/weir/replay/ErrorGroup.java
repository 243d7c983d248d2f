package dev.weir.replay;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import java.time.Instant;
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
    return Row.of("stage", stage)
        .with("code", code)
        .with("field", field)
        .with("count", count)
        .with("first", first)
        .with("last", last)
        .with("example", ErrorRows.toRow(example));
  }

  /** A filter that selects the group's records. */
  public ErrorFilter filter() {
    return ErrorFilter.ALL.withStage(stage).withCode(code).withField(requireNonNullElse(field, ""));
  }
}
