package dev.weir.replay;

import static java.util.Objects.requireNonNullElse;

import dev.weir.engine.errors.ErrorRecord;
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

  /** Chooses the group's records. */
  public ErrorFilter filter() {
    return ErrorFilter.ALL.withStage(stage).withCode(code).withField(requireNonNullElse(field, ""));
  }
}
