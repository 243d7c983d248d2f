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

/** One worker's side of a stage: its policy, and its counts since they were last published. */
public final class Stage {
  private final StageMeter meter;
  private final ErrorPolicy policy;
  private final ChainHost host;
  private boolean behindHolder;
  private boolean expectsFailures;
  private int position;
  private int depth;
  private @Nullable String fanOut;
  private int parent;
  private long filteredOf = -1;
  private long childrenOf;
  private int children;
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
    return meter.name();
  }

  public StageKind kind() {
    return meter.kind();
  }

  /** Whether its records may stem from earlier payloads than the one in hand. */
  public boolean isBehindHolder() {
    return behindHolder;
  }

  void placeBehindHolder() {
    behindHolder = true;
  }

  /** How many fan-outs come before it, if it is one of a chain. */
  public int depth() {
    return depth;
  }

  /** What it is known by in error records, if it is a fan-out. */
  public @Nullable String fanOut() {
    return fanOut;
  }

  /** Its place on a record's way: decoding is 0, then each operator, routing, and all sinks. */
  public int position() {
    return switch (kind()) {
      case DECODER, OPERATOR -> position;
      case ROUTER -> requireNonNull(host.outline()).stages().size() + 1;
      case SINK, ERROR_DESTINATION -> requireNonNull(host.outline()).stages().size() + 2;
    };
  }

  void place(int stagesBefore, int fanOutsBefore, @Nullable String ownFanOut) {
    position = stagesBefore + 1;
    depth = fanOutsBefore;
    fanOut = ownFanOut;
  }

  void expectFailures() {
    expectsFailures = true;
  }

  public void countPassed(long records) {
    passed += records;
  }

  public void countFiltered() {
    filtered++;
    if (filteredOf != host.payloadNumber()) {
      filteredOf = host.payloadNumber();
      host.noteDropped(position());
    }
  }

  public void countRetry() {
    meter.countError(FailureClass.RETRYABLE);
  }

  /**
   * Applies the policy to a failure of one record.
   *
   * @return whether the caller must make an error record
   * @throws Halt if the policy is to fail, or the record is not at fault
   */
  public boolean reject(WeirException failure) {
    return reject(failure, policy);
  }

  private boolean reject(WeirException failure, ErrorPolicy asked) {
    // A replayed record is an error record already, and stays one.
    ErrorPolicy applied =
        asked == ErrorPolicy.FAIL && host.isReplay() && kind() != StageKind.ERROR_DESTINATION
            ? ErrorPolicy.TO_ERROR
            : asked;
    if (failure.failureClass() != FailureClass.RECORD) {
      throw halt(failure);
    }
    switch (applied) {
      case SKIP -> skipped++;
      case TO_ERROR -> sentToError++;
      case FAIL -> throw halt(failure);
    }
    meter.countError(FailureClass.RECORD);
    if (kind().compareTo(StageKind.SINK) < 0) {
      host.noteFailure();
      host.noteDropped(position());
    }
    return applied == ErrorPolicy.TO_ERROR;
  }

  /** What to throw for an exception that this stage had no business to throw. */
  public Halt bug(Throwable thrown) {
    return thrown instanceof Halt downstream
        ? downstream
        : halt(Errors.INTERNAL_FAILURE.causedBy(thrown));
  }

  /** What to throw for an exception from a user's code that may not reject a record. */
  Halt outageOrBug(Throwable thrown) {
    WeirException outage = Outages.behind(thrown);
    return outage == null ? bug(thrown) : halt(outage);
  }

  public Halt halt(WeirException failure) {
    boolean retryable = failure.failureClass() == FailureClass.RETRYABLE;
    meter.countError(retryable ? FailureClass.RETRYABLE : FailureClass.FATAL);
    Halt halt = host.halt(failure.with(ErrorField.STAGE, name()));
    Outline chain = host.outline();
    boolean isAfterChain = kind() != StageKind.DECODER && kind() != StageKind.OPERATOR;
    return behindHolder || (isAfterChain && chain != null && chain.holdsRecords())
        ? untraced(halt)
        : halt;
  }

  /** Hides the position of the payload in hand, except in a request, which fails as a whole. */
  Halt untraced(Halt halt) {
    return host.takesRequests() ? halt : halt.untraced();
  }

  public void publish() {
    if ((passed | filtered | skipped | sentToError | emitted) != 0) {
      meter.add(new StageCounts(passed, filtered, skipped, sentToError, emitted));
      passed = filtered = skipped = sentToError = emitted = 0;
    }
  }

  /** A fan-out takes the record in hand as the parent of what it emits next. */
  void beginFanOut() {
    parent = host.child();
    if (childrenOf != host.payloadNumber()) {
      childrenOf = host.payloadNumber();
      children =
          host.isResumed()
              ? host.receipt().parents().resume(host.payloadIndex(), depth + 1, parent)
              : 0;
    }
    if (parent != 0 || children != 0) {
      host.receipt().parents().note(host.payloadIndex(), depth + 1, children + 1, parent);
    }
  }

  void countEmitted() {
    if (childrenOf != host.payloadNumber()) {
      childrenOf = host.payloadNumber();
      children = 0;
    }
    if (host.nextChild(++children) && host.hasTooManyErrors()) {
      giveUpFanOut();
    }
    emitted++;
  }

  /**
   * Unwinds the chain to its first fan-out. It cannot where a record was postponed or may be held
   * back, since that fan-out's input is then no longer in hand.
   */
  private void giveUpFanOut() {
    host.rethrowHalt();
    if (!host.isResumed() && !requireNonNull(host.outline()).holdsRecords()) {
      throw host.halt(
              Errors.VALUE_INVALID
                  .because(
                      "its payload has given too many error records, so the rest of it is left out")
                  .with(ErrorField.REMEDY, "Correct the cause of those, and replay this record."))
          .ofFanOut();
    }
  }

  /** If this fan-out has been given up, makes an error record of its input and returns true. */
  boolean takesBlame(Object record, Throwable thrown) {
    if (fanOut == null || depth > 0 || !(thrown instanceof Halt halt && halt.isOfFanOut())) {
      return false;
    }
    host.forgetHalt();
    host.takeChild(parent);
    failed(record, Halt.failureOf(halt), ErrorPolicy.TO_ERROR);
    return true;
  }

  /**
   * A route's condition has thrown. A record error follows {@code own} if there is one, and else
   * this stage's policy; anything else but an outage is a bug.
   */
  public void conditionFailed(Object record, Throwable thrown, @Nullable ErrorPolicy own) {
    if (!host.takesRequests()
        && !(thrown instanceof WeirException coded
            && coded.failureClass() == FailureClass.RECORD)) {
      throw outageOrBug(thrown);
    }
    failed(record, thrown, own == null ? policy : own);
  }

  public ChainHost host() {
    return host;
  }

  /**
   * An operator has thrown. That is an outage or a bug, unless it is a tryFilter or a caller's
   * value can do it.
   */
  void threw(Object record, Throwable thrown) {
    if (takesBlame(record, thrown)) {
      return;
    }
    if (thrown instanceof Halt || !(expectsFailures || host.takesRequests())) {
      throw outageOrBug(thrown);
    }
    if (fanOut != null) {
      host.takeChild(parent);
    }
    failed(record, thrown, policy);
  }

  void transformFailed(Object record, Throwable thrown) {
    failed(record, thrown, policy);
  }

  void requirementFailed(Object record, Throwable thrown) {
    failed(record, thrown, ErrorPolicy.TO_ERROR);
  }

  private void failed(Object record, Throwable thrown, ErrorPolicy applied) {
    boolean tooDeep = thrown instanceof StackOverflowError && host.takesRequests();
    if ((thrown instanceof Error && !tooDeep)
        || thrown instanceof InterruptedException
        || host.isAbandoned()) {
      throw bug(thrown);
    }
    WeirException outage = Outages.behind(thrown);
    WeirException failure = outage != null ? outage : Errors.CHECK_FAILED.wrap(thrown);
    host.receipt().fault(host.payloadIndex(), host.payloadIndex() + 1);
    if (reject(failure, applied)) {
      host.sendToError(this, record, failure);
    }
  }
}
