package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.hasPayload;
import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.engine.errors.ErrorIds;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Collects what happens to one item on its way through the pipeline. */
final class ItemOutcome {
  final ReplayItem item;

  /** Sorted by stage and path, so that they get the same ids again after a crash. */
  private final NavigableMap<String, ErrorRecord> failures = new TreeMap<>();

  /** The sinks that have rejected it, even if another item stores the failure. */
  final Set<String> rejectingSinks = new HashSet<>();

  /** The rows that sinks have written of it. */
  long rows;

  /** True once the pipeline has made the record at the item's path. */
  boolean reached;

  private boolean declined;
  private boolean routed;

  ItemOutcome(ReplayItem item) {
    this.item = item;
    this.reached = item.path().isEmpty();
  }

  /** Records whether the item matches the condition of the one sink that lacks it. */
  void markRouted(boolean matches) {
    routed |= matches;
    declined |= !matches;
  }

  /** As in a normal run, failures with the same stage and path make one error record. */
  void fail(ErrorRecord failure) {
    failures.putIfAbsent(failure.stage() + requireNonNull(failure.lineage()).path(), failure);
  }

  Collection<ErrorRecord> failures() {
    return failures.values();
  }

  boolean isResolved() {
    return reached && failures.isEmpty() && (routed || !declined);
  }

  /**
   * The error records that replace the item's. The first keeps its id. There are several if the
   * item now fails at several sinks, or in several children.
   */
  List<ErrorRecord> successors(ErrorContent content) {
    return failures.entrySet().stream()
        .map(each -> successor(idAt(each.getKey()), each.getValue(), content))
        .toList();
  }

  private String idAt(String place) {
    ErrorRecord old = item.record();
    return place.equals(failures.firstKey())
        ? old.id()
        : ErrorIds.digest(old.id(), old.replays(), place);
  }

  private ErrorRecord successor(String id, ErrorRecord failure, ErrorContent content) {
    ErrorRecord old = item.record();
    ErrorRecord.Lineage lineage = requireNonNull(failure.lineage());
    // If an ancestor of the item fails, the new record keeps the item's path. Otherwise the next
    // replay would send its siblings too.
    boolean ofAncestor = lineage.path().size() < item.path().size();
    boolean fromCurrent = item.entryStage() != null;
    boolean keepsCurrent = fromCurrent || (content != ErrorContent.ORIGINAL && !ofAncestor);
    ErrorRecord.Lineage place =
        ofAncestor ? new ErrorRecord.Lineage(item.path(), lineage.fanOuts()) : lineage;
    if (fromCurrent) {
      // It keeps its place in the original, unless a fan-out has taken the current value apart.
      place = failure.child() == 0 && hasPayload(old) ? old.lineage() : null;
    }
    return new ErrorRecord(
        id,
        hasPayload(old) ? old.payloadId() : id,
        failure.pipeline(),
        failure.pipelineHash(),
        failure.time().isAfter(old.time()) ? failure.time() : old.time().plusMillis(1),
        failure.stage(),
        failure.sink() != null ? failure.sink() : old.sink(),
        failure.code(),
        failure.explanation(),
        failure.field(),
        old.position(),
        ofAncestor || (fromCurrent && place != null) ? old.child() : failure.child(),
        place,
        old.replays() + 1,
        old.headers(),
        old.original(),
        keepsCurrent ? failure.current() : null,
        old.currentEdited(),
        old.key(),
        failure.javaChain());
  }
}
