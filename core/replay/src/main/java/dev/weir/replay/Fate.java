package dev.weir.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorContent;
import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ErrorIds;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** What becomes of one target on its way through the pipeline. */
final class Fate {
  final Target.Sent target;

  /**
   * By stage and path. After a crash the same failures may come in another order, and must have the
   * same ids.
   */
  private final NavigableMap<String, ErrorRecord> failures = new TreeMap<>();

  private final Set<String> rejectingSinks = new HashSet<>();
  private long rows;
  private boolean reached;
  private boolean declined;
  private boolean routed;

  Fate(Target.Sent target) {
    this.target = target;
    this.reached = target.path().isEmpty();
  }

  void reach() {
    reached = true;
  }

  /** The condition of the one sink that lacks the record has been tested. */
  void route(boolean matches) {
    routed |= matches;
    declined |= !matches;
  }

  void countRows(int change) {
    rows += change;
  }

  /** Whether a sink has written a row of it. */
  boolean hasRows() {
    return rows > 0;
  }

  /**
   * Notes a failure of this record, even if that is stored for another target of the same record.
   */
  void noteIfRejection(ErrorRecord failure) {
    if (Overwrites.isRejection(failure)) {
      rejectingSinks.add(failure.stage());
    }
  }

  Set<String> rejectingSinks() {
    return rejectingSinks;
  }

  /** The failure has a lineage. Several at one place are one record, as they are in a run. */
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
   * The records that take the target's place. The first has its id; there are more if it now fails
   * at several sinks, or in several children.
   */
  List<ErrorRecord> successors(ErrorContent content) {
    return failures.entrySet().stream()
        .map(each -> successor(idAt(each.getKey()), each.getValue(), content))
        .toList();
  }

  private String idAt(String place) {
    ErrorRecord old = target.record();
    return place.equals(failures.firstKey())
        ? old.id()
        : ErrorIds.digest(old.id(), old.replays(), place);
  }

  private ErrorRecord successor(String id, ErrorRecord failure, ErrorContent content) {
    ErrorRecord old = target.record();
    ErrorRecord.Lineage lineage = requireNonNull(failure.lineage());
    // A failure on the way to the wanted record must not make its siblings wanted too.
    boolean ofAncestor = lineage.path().size() < target.path().size();
    boolean fromCurrent = target.entryStage() != null;
    boolean keepsCurrent = fromCurrent || (content != ErrorContent.ORIGINAL && !ofAncestor);
    ErrorRecord.Lineage place =
        ofAncestor ? new ErrorRecord.Lineage(target.path(), lineage.fanOuts()) : lineage;
    if (fromCurrent) {
      // It keeps its place in the original, unless a fan-out has taken the current value apart.
      place = failure.child() == 0 && Edits.hasPayload(old) ? old.lineage() : null;
    }
    return new ErrorRecord(
        id,
        Edits.hasPayload(old) ? old.payloadId() : id,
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
