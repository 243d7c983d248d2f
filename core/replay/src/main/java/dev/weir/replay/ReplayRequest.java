package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import java.util.List;
import java.util.function.Consumer;

/**
 * What to replay, and how.
 *
 * @param edits if there are any, only the stored records with their ids are replayed, each with the
 *     original or the current value that its edit has, and those of their failed siblings that an
 *     edit changes
 * @param dryRun whether the records only go through the stages and the encoders, and nothing is
 *     written or resolved
 * @param force whether a record that can no longer be distinguished from its siblings is sent with
 *     them. Otherwise the replay is refused.
 * @param overwrite whether records may replace the rows that a sink has with their keys. Otherwise
 *     the sinks are asked first, and the replay is refused if one may have such a row. A dry run
 *     only warns.
 * @param skipExisting whether the records that would replace such a row are left out, and the
 *     others sent. It wins over {@code overwrite}.
 * @param onWarning is called with each warning before anything is written, and may throw to cancel
 *     the replay
 * @param onFailure is called with each record that fails again, with its new cause, on the replay's
 *     thread
 */
public record ReplayRequest(
    ErrorFilter filter,
    List<ErrorRecord> edits,
    boolean dryRun,
    boolean force,
    boolean overwrite,
    boolean skipExisting,
    Consumer<ReplayWarning> onWarning,
    Consumer<ErrorRecord> onFailure) {
  public static final ReplayRequest ALL = of(ErrorFilter.ALL);

  public ReplayRequest {
    edits = List.copyOf(edits);
  }

  public static ReplayRequest of(ErrorFilter filter) {
    return new ReplayRequest(filter, List.of(), false, false, false, false, _ -> {}, _ -> {});
  }

  public ReplayRequest withEdits(List<ErrorRecord> records) {
    return new ReplayRequest(
        filter, records, dryRun, force, overwrite, skipExisting, onWarning, onFailure);
  }

  public ReplayRequest withDryRun(boolean value) {
    return new ReplayRequest(
        filter, edits, value, force, overwrite, skipExisting, onWarning, onFailure);
  }

  public ReplayRequest withForce(boolean value) {
    return new ReplayRequest(
        filter, edits, dryRun, value, overwrite, skipExisting, onWarning, onFailure);
  }

  public ReplayRequest withOverwrite(boolean value) {
    return new ReplayRequest(
        filter, edits, dryRun, force, value, skipExisting, onWarning, onFailure);
  }

  public ReplayRequest withSkipExisting(boolean value) {
    return new ReplayRequest(filter, edits, dryRun, force, overwrite, value, onWarning, onFailure);
  }

  public ReplayRequest withOnFailure(Consumer<ErrorRecord> listener) {
    return new ReplayRequest(
        filter, edits, dryRun, force, overwrite, skipExisting, onWarning, listener);
  }

  public ReplayRequest withOnWarning(Consumer<ReplayWarning> listener) {
    return new ReplayRequest(
        filter, edits, dryRun, force, overwrite, skipExisting, listener, onFailure);
  }
}
