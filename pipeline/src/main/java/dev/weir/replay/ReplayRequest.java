package dev.weir.replay;

import dev.weir.engine.errors.ErrorRecord;
import java.util.List;
import java.util.function.Consumer;

/**
 * What to replay, and how.
 *
 * @param edits if there are any, only the stored records with their ids are replayed, each with the
 *     original or the current value that its edit has
 * @param dryRun whether the records only go through the stages and the encoders, and nothing is
 *     written or resolved
 * @param force whether a record that can no longer be told from its siblings is sent with them.
 *     Otherwise the replay is refused.
 * @param overwrite whether records may replace the rows that a sink has with their keys. Otherwise
 *     the sinks are asked first, and the replay is refused if one may have such a row. A dry run
 *     only warns.
 * @param onWarning is told each warning before anything is written, and may throw to cancel
 */
public record ReplayRequest(
    ErrorFilter filter,
    List<ErrorRecord> edits,
    boolean dryRun,
    boolean force,
    boolean overwrite,
    Consumer<ReplayWarning> onWarning) {
  public static final ReplayRequest ALL = of(ErrorFilter.ALL);

  public ReplayRequest {
    edits = List.copyOf(edits);
  }

  public static ReplayRequest of(ErrorFilter filter) {
    return new ReplayRequest(filter, List.of(), false, false, false, _ -> {});
  }

  public ReplayRequest withEdits(List<ErrorRecord> records) {
    return new ReplayRequest(filter, records, dryRun, force, overwrite, onWarning);
  }

  public ReplayRequest withDryRun(boolean value) {
    return new ReplayRequest(filter, edits, value, force, overwrite, onWarning);
  }

  public ReplayRequest withForce(boolean value) {
    return new ReplayRequest(filter, edits, dryRun, value, overwrite, onWarning);
  }

  public ReplayRequest withOverwrite(boolean value) {
    return new ReplayRequest(filter, edits, dryRun, force, value, onWarning);
  }

  public ReplayRequest withOnWarning(Consumer<ReplayWarning> listener) {
    return new ReplayRequest(filter, edits, dryRun, force, overwrite, listener);
  }
}
