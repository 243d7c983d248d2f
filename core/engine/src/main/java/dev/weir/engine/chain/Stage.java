package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.StageCounts;
import dev.weir.engine.metrics.StageKind;
import dev.weir.engine.metrics.StageMeter;
import org.jspecify.annotations.Nullable;

/**
 * One worker's instance of a stage: the decoder, an operator, the router or a sink. It applies the
 * stage's error policy, and counts records in plain fields until they are published.
 */
public final class Stage {
  public final ChainHost host;

  private final StageMeter meter;
  private final ErrorPolicy policy;

  // Where an operator is in its chain.
  private int position;
  private int fanOutsBefore;
  private @Nullable String fanOut;
  private boolean isAfterHoldingStage;
  private boolean isTryFilter;

  // For a fan-out: the number of its current input, and how many children it has emitted of the
  // payload with the number childrenPayload.
  private int parent;
  private int children;
  private long childrenPayload;

  private long lastFilteredPayload = -1;
  private long passed;
  private long filtered;
  private long skipped;
  private long sentToError;
  private long emitted;

  public Stage(StageMeter meter, ErrorPolicy policy, ChainHost host) {
    this.meter = meter;
    this.policy = policy;
    this.host = host;
  }

  public String name() {
    return meter.name;
  }

  public StageKind kind() {
    return meter.kind;
  }

  // Its place in the pipeline

  void place(ChainDefinition.Step step, int stagesBefore, int fanOutsBefore) {
    this.position = stagesBefore + 1;
    this.fanOutsBefore = fanOutsBefore;
    this.fanOut = step.fanOut();
    this.isTryFilter = step.isFilter() && step.policy() != null;
  }

  void placeAfterHoldingStage() {
    isAfterHoldingStage = true;
  }

  /** True if an earlier stage holds records back, so that this one's may be of earlier payloads. */
  public boolean isAfterHoldingStage() {
    return isAfterHoldingStage;
  }

  public int fanOutsBefore() {
    return fanOutsBefore;
  }

  /** For a fan-out, the name by which error records refer to it. Otherwise null. */
  public @Nullable String fanOut() {
    return fanOut;
  }

  /** Its place on a record's way: 0 for decoding, then each operator, routing, and all sinks. */
  public int position() {
    return switch (kind()) {
      case DECODER, OPERATOR -> position;
      case ROUTER -> requireNonNull(host.outline()).stages().size() + 1;
      case SINK, ERROR_DESTINATION -> requireNonNull(host.outline()).stages().size() + 2;
    };
  }

  // Counts

  public void countPassed(long records) {
    passed += records;
  }

  public void countFiltered() {
    filtered++;
    if (lastFilteredPayload != host.payloadNumber) {
      lastFilteredPayload = host.payloadNumber;
      host.noteDropped(position());
    }
  }

  /** Counts many records of the current payload at once. Returns how many have come out. */
  long count(long inputs, int filteredOut, int emittedChildren) {
    if (filteredOut > 0) {
      countFiltered();
      filtered += filteredOut - 1;
    }
    passed += inputs - filteredOut;
    emitted += emittedChildren;
    return fanOut == null ? inputs - filteredOut : emittedChildren;
  }

  public void countRetry() {
    meter.countError(FailureClass.RETRYABLE);
  }

  /** Adds the counts so far to the metrics that all workers share. */
  public void publish() {
    if ((passed | filtered | skipped | sentToError | emitted) != 0) {
      meter.add(new StageCounts(passed, filtered, skipped, sentToError, emitted));
      passed = filtered = skipped = sentToError = emitted = 0;
    }
  }

  // Fan-out

  /** Takes the current record as the parent of what this fan-out emits next. */
  void beginFanOut() {
    parent = host.child();
    if (childrenPayload != host.payloadNumber) {
      childrenPayload = host.payloadNumber;
      children =
          host.isResumed
              ? paths().numberBeforeResumed(host.payloadIndex(), fanOutsBefore + 1, parent)
              : 0;
    }
    if (parent != 0 || children != 0) {
      addPath(children + 1, parent);
    }
  }

  void addPath(int firstChild, int ofParent) {
    paths().add(host.payloadIndex(), fanOutsBefore + 1, firstChild, ofParent);
  }

  private FanOutPaths paths() {
    return host.delivery().paths();
  }

  void countEmitted() {
    if (childrenPayload != host.payloadNumber) {
      childrenPayload = host.payloadNumber;
      children = 0;
    }
    if (host.nextChild(++children) && host.hasTooManyErrors()) {
      abortFanOut();
    }
    emitted++;
  }

  /**
   * Unwinds the chain to its first fan-out. That is impossible if the record was deferred or may
   * have been held back, since the first fan-out's call is then no longer on the stack.
   */
  private void abortFanOut() {
    host.rethrowAbort();
    if (!host.isResumed && !requireNonNull(host.outline()).holdsRecords()) {
      throw host.abort(
              Errors.VALUE_INVALID
                  .because(
                      "its payload has given too many error records, so the rest of it is left out")
                  .with(ErrorField.REMEDY, "Correct the cause of those, and replay this record."))
          .failingFanOut();
    }
  }

  /** If this is the aborted fan-out, makes an error record of its input and returns true. */
  boolean handleAbortedFanOut(Object record, Throwable thrown) {
    boolean isFirstFanOut = fanOut != null && fanOutsBefore == 0;
    if (!isFirstFanOut || !(thrown instanceof ChainAbort abort && abort.failsFanOut())) {
      return false;
    }
    host.clearAbort();
    host.child = parent;
    failRecord(record, ChainAbort.failureOf(abort), ErrorPolicy.TO_ERROR);
    return true;
  }

  // Failures

  /**
   * The function of a plain operator has thrown. That is an outage or a bug, unless the operator is
   * a {@code tryFilter} or the rules distrust the records.
   */
  void operatorFailed(Object record, Throwable thrown) {
    if (handleAbortedFanOut(record, thrown)) {
      return;
    }
    if (thrown instanceof ChainAbort || !(isTryFilter || host.rules.distrustsRecords())) {
      throw outageOrBug(thrown);
    }
    if (fanOut != null) {
      host.child = parent;
    }
    failRecord(record, thrown, policy);
  }

  /** A function that may reject a record, such as that of a {@code tryMap}, has thrown. */
  void transformFailed(Object record, Throwable thrown) {
    failRecord(record, thrown, policy);
  }

  void requirementFailed(Object record, Throwable thrown) {
    failRecord(record, thrown, ErrorPolicy.TO_ERROR);
  }

  /**
   * A route's condition has thrown. A record error follows the route's policy, or else this
   * stage's. Anything else is an outage or a bug, unless the rules distrust the records.
   */
  public void conditionFailed(Object record, Throwable thrown, @Nullable ErrorPolicy routePolicy) {
    boolean isRecordError =
        thrown instanceof WeirException coded && coded.failureClass() == FailureClass.RECORD;
    if (!isRecordError && !host.rules.distrustsRecords()) {
      throw outageOrBug(thrown);
    }
    failRecord(record, thrown, routePolicy == null ? policy : routePolicy);
  }

  private void failRecord(Object record, Throwable thrown, ErrorPolicy configured) {
    boolean isTooDeep = thrown instanceof StackOverflowError && host.rules.distrustsRecords();
    if ((thrown instanceof Error && !isTooDeep)
        || thrown instanceof InterruptedException
        || host.isAbandoned()) {
      throw bug(thrown);
    }
    WeirException outage = OutageClassifier.outageBehind(thrown);
    WeirException failure = outage != null ? outage : Errors.CHECK_FAILED.wrap(thrown);
    host.delivery().markUndelivered(host.payloadIndex(), host.payloadIndex() + 1);
    if (applyPolicy(failure, configured)) {
      host.sendToError(this, record, failure);
    }
  }

  /**
   * Applies the stage's policy to the failure of one record.
   *
   * @return true if the caller must make an error record
   * @throws ChainAbort if the policy is to fail, or the record is not at fault
   */
  public boolean applyPolicy(WeirException failure) {
    return applyPolicy(failure, policy);
  }

  private boolean applyPolicy(WeirException failure, ErrorPolicy configured) {
    if (failure.failureClass() != FailureClass.RECORD) {
      throw abort(failure);
    }
    ErrorPolicy applied =
        kind() == StageKind.ERROR_DESTINATION ? configured : host.rules.policyFor(configured);
    switch (applied) {
      case SKIP -> skipped++;
      case TO_ERROR -> sentToError++;
      case FAIL -> throw abort(failure);
    }
    meter.countError(FailureClass.RECORD);
    if (kind().compareTo(StageKind.SINK) < 0) {
      host.hasFailed = true;
      host.noteDropped(position());
    }
    return applied == ErrorPolicy.TO_ERROR;
  }

  /** The abort to throw for an unexpected exception. A later stage's abort passes through. */
  public ChainAbort bug(Throwable thrown) {
    return thrown instanceof ChainAbort downstream
        ? downstream
        : abort(Errors.INTERNAL_FAILURE.causedBy(thrown));
  }

  /** Like {@link #bug}, for a user's code, which may have called a server that is down. */
  ChainAbort outageOrBug(Throwable thrown) {
    WeirException outage = OutageClassifier.outageBehind(thrown);
    return outage == null ? bug(thrown) : abort(outage);
  }

  /** Counts a failure that stops the payload, and returns the abort to throw. */
  public ChainAbort abort(WeirException failure) {
    boolean retryable = failure.failureClass() == FailureClass.RETRYABLE;
    meter.countError(retryable ? FailureClass.RETRYABLE : FailureClass.FATAL);
    ChainAbort abort = host.abort(failure.with(ErrorField.STAGE, name()));
    ChainOutline chain = host.outline();

    return isAfterHoldingStage || (kind().isAfterChain() && chain != null && chain.holdsRecords())
        ? withoutPosition(abort)
        : abort;
  }

  /** An isolated batch keeps the position, since a held record can only be one of its own. */
  ChainAbort withoutPosition(ChainAbort abort) {
    return host.rules.isolatesBatches() ? abort : abort.withoutPosition();
  }
}
