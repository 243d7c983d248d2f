package dev.weir.replay;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a replay ended or, after a dry run, how it would have. It holds no record's contents.
 *
 * @param chosen error records
 * @param resolved those that have left the list: delivered, or now filtered or skipped
 * @param failedAgain those that stay, with a new cause
 * @param written rows, in all sinks
 * @param filtered records that stages have dropped on purpose, by a filter or the policy skip
 * @param failure why the exit code is not 0
 */
public record ReplayReport(
    boolean dryRun,
    long chosen,
    long resolved,
    long failedAgain,
    long written,
    long filtered,
    List<ReplayWarning> warnings,
    @Nullable WeirException failure) {

  /** The chosen records that stay as they were. */
  public long left() {
    return chosen - resolved - failedAgain;
  }

  public int exitCode() {
    return failure == null ? 0 : failure.descriptor().projection().exitCode();
  }

  /** The report as scripts and the API show it. */
  public Row toRow() {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    fields.put("dry_run", dryRun);
    fields.put("chosen", chosen);
    fields.put("resolved", resolved);
    fields.put("failed_again", failedAgain);
    fields.put("left", left());
    fields.put("written", written);
    fields.put("filtered", filtered);
    fields.put("warnings", warnings.stream().map(ReplayWarning::toString).toList());
    fields.put(
        "may_overwrite",
        warnings.stream().anyMatch(each -> each.kind() == ReplayWarning.Kind.MAY_OVERWRITE));
    fields.put("code", failure == null ? null : failure.code());
    return Row.copyOf(fields);
  }
}
