package dev.weir.replay;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a replay or, after a dry run, what it would have been. Only {@code causes} may
 * quote records.
 *
 * @param chosen the error records that the request selected
 * @param delivered those that have left the list because a sink has written a row of them
 * @param filtered those that have left the list with no row: a filter, a sink's condition or the
 *     policy skip has dropped them
 * @param failedAgain those that stay, with a new cause
 * @param written rows, in all sinks
 * @param existing the records for whose keys a sink may have a row. 0 with {@code overwrite}, which
 *     looks up no keys.
 * @param causes why records have failed again: the first {@link ErrorSummary#MAX_GROUPS}, largest
 *     first
 * @param failure why the exit code is not 0
 */
public record ReplayReport(
    boolean dryRun,
    long chosen,
    long delivered,
    long filtered,
    long failedAgain,
    long written,
    long existing,
    List<Cause> causes,
    List<ReplayWarning> warnings,
    @Nullable WeirException failure) {

  /** The new failures with one stage, code and field, and the explanation of one. */
  public record Cause(
      String stage,
      String code,
      @Nullable String field,
      long count,
      String exampleId,
      String explanation) {

    Row toRow() {
      return Row.of("stage", stage, "code", code, "field", field, "count", count)
          .with("example_id", exampleId)
          .with("explanation", explanation);
    }
  }

  /** The chosen records that have left the list. */
  public long resolved() {
    return delivered + filtered;
  }

  /** The chosen records that stay as they were. */
  public long left() {
    return chosen - resolved() - failedAgain;
  }

  public int exitCode() {
    return failure == null ? 0 : failure.descriptor().projection().exitCode();
  }

  /** The form that {@code --json} and the REST API return. */
  public Row toRow() {
    return Row.of("dry_run", dryRun)
        .with("chosen", chosen)
        .with("resolved", resolved())
        .with("delivered", delivered)
        .with("filtered", filtered)
        .with("failed_again", failedAgain)
        .with("left", left())
        .with("written", written)
        .with("existing", existing)
        .with("causes", causes.stream().map(Cause::toRow).toList())
        .with("warnings", warnings.stream().map(ReplayWarning::toString).toList())
        .with(
            "may_overwrite",
            warnings.stream().anyMatch(each -> each.kind() == ReplayWarning.Kind.MAY_OVERWRITE))
        .with("code", failure == null ? null : failure.code());
  }
}
