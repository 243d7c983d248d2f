package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.haveSamePayload;
import static dev.weir.replay.store.ErrorRecords.sendsPayload;
import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Rereadable;
import dev.weir.api.type.Row;
import dev.weir.engine.chain.ChainOutline;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.SinkRoute;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides, for each stored record, which of its payload's records a replay sends, and where. */
final class ReplayPlanner {
  private static final List<Integer> WHOLE = List.of();
  private static final List<Integer> FIRST = List.of(0);

  /** The name of a pipeline's only sink. */
  static final String ONLY_SINK = "sink";

  private final Plan<?, ?> plan;
  private final ChainOutline chain;
  private final PayloadRestorer payloads;
  private final Map<String, ErrorRecord> edits;
  private final List<String> sinks;
  private final Map<String, ReplayDecision> overrides = new HashMap<>();

  ReplayPlanner(
      Plan<?, ?> plan,
      ChainOutline chain,
      PayloadRestorer payloads,
      Map<String, ErrorRecord> edits) {
    this.plan = plan;
    this.chain = chain;
    this.payloads = payloads;
    this.edits = edits;
    this.sinks = plan.routes().stream().map(SinkRoute::name).toList();
  }

  ReplayDecision decide(ErrorRecord stored) {
    ReplayDecision decided = overrides.get(stored.id());
    if (decided != null) {
      return decided;
    }
    ErrorRecord edit = edits.get(stored.id());
    if (edit != null && plan.source() instanceof Rereadable) {
      return new ReplayDecision.Skip(
          "a change is replayed from the table's row, so edit that instead");
    }
    ErrorRecord edited = edit == null ? stored : Edits.apply(stored, edit);
    return edited == null
        ? new ReplayDecision.Skip(
            "it has failed again since its edit was taken, so show and edit it anew")
        : decide(stored, edited);
  }

  /** Overrides the decision for a record, after a dry run has shown what its edit does. */
  void override(String id, ReplayDecision decision) {
    overrides.put(id, decision);
  }

  /** {@code record} is {@code stored} with the user's edit, if there is one. */
  ReplayDecision decide(ErrorRecord stored, ErrorRecord record) {
    return sendsPayload(record) ? fromOriginal(stored.asEdited(), record) : fromCurrent(record);
  }

  private ReplayDecision fromCurrent(ErrorRecord record) {
    String stage = record.stage();
    if (!(record.current() instanceof Row)
        || plan.rowTyping() == null
        || plan.source().isChangeStream()) {
      return new ReplayDecision.Skip(
          "only a pipeline of rows can go on from a current value, and there is no original");
    }
    boolean afterChain = stage.equals(record.sink()) || stage.equals(Plan.ROUTE_STAGE);
    if (!afterChain && !chain.stages().contains(stage)) {
      return new ReplayDecision.Skip(
          "the stage " + stage + ", at which its current value would enter, is gone");
    }
    return toSinks(record, WHOLE, stage, null);
  }

  private ReplayDecision fromOriginal(ErrorRecord stored, ErrorRecord record) {
    if (plan.source() instanceof Rereadable) {
      // Every sink gets the current row. A sink that was skipped would treat the row as deleted.
      return new ReplayItem(record, WHOLE, null, null, null);
    }
    if (plan.source().isChangeStream()) {
      return new ReplayDecision.Skip(
          "the source cannot give the present row in place of an old change");
    }
    ErrorRecord sent = record.asEdited();
    if (isIncomplete(stored) && (haveSamePayload(stored, sent) || isMarkedIncomplete(sent))) {
      return new ReplayDecision.Skip(
          "only the start of its payload was kept, so edit it or load it anew");
    }
    ErrorRecord.Lineage lineage = stored.lineage();
    if (lineage == null && stored.currentEdited()) {
      return toSinks(record, WHOLE, null, "a fan-out has taken its edited current value apart");
    }
    List<Integer> path = lineage == null ? pathOfChild(stored) : pathOf(stored, lineage, sent);
    return path != null
        ? toSinks(record, path, null, null)
        : toSinks(record, WHOLE, null, "the payload is no longer taken apart as when it failed");
  }

  /** Null if the stored path may now lead to another record. */
  private @Nullable List<Integer> pathOf(
      ErrorRecord stored, ErrorRecord.Lineage lineage, ErrorRecord record) {
    List<Integer> path = lineage.path();
    if (path.size() > 1
        && (chain.holdsRecords() || !kinds(lineage.fanOuts()).equals(kinds(chain.fanOuts())))) {
      return null;
    }
    if (path.isEmpty() || (hasOtherFormat(stored) && path.equals(FIRST) && isUndecoded(stored))) {
      return WHOLE;
    }
    if (hasOtherFormat(stored)) {
      return payloads.countRecords(record) == 1 && path.getFirst() == 0 ? path : null;
    }
    if (haveSamePayload(stored, record)) {
      return path;
    }
    int before = payloads.countRecords(stored);
    if (before == 1 && path.equals(FIRST)) {
      return WHOLE;
    }
    return before == payloads.countRecords(record) ? path : null;
  }

  /**
   * Derives a path from the child number of a record that has no lineage. Returns null unless
   * exactly one level, decoding or a fan-out, can have assigned that number.
   */
  private @Nullable List<Integer> pathOfChild(ErrorRecord stored) {
    boolean several = payloads.countRecords(stored) > 1;
    int fanOuts = chain.fanOuts().size();
    if (stored.child() == 0) {
      return !several ? WHOLE : isUndecoded(stored) ? null : FIRST;
    }
    if (several && (fanOuts == 0 || isUndecoded(stored))) {
      return List.of(stored.child());
    }
    return !several && fanOuts == 1 && !chain.holdsRecords() ? List.of(0, stored.child()) : null;
  }

  private ReplayDecision toSinks(
      ErrorRecord record,
      List<Integer> path,
      @Nullable String entry,
      @Nullable String unsafeReason) {
    String sink = record.sink();
    if (sink == null || sinks.equals(List.of(sink))) {
      return new ReplayItem(record, path, null, entry, unsafeReason);
    }
    if (sinks.contains(sink) && !chain.holdsRecords()) {
      return new ReplayItem(record, path, sink, entry, unsafeReason);
    }
    String unknown =
        "the sink " + sink + ", which alone lacks it, is gone or cannot be singled out";
    return new ReplayItem(
        record, path, null, entry, sink.equals(ONLY_SINK) ? unsafeReason : unknown);
  }

  private boolean hasOtherFormat(ErrorRecord stored) {
    ErrorRecord.Original original = requireNonNull(stored.original());
    return !original.format().equals(plan.input().decoding().format().nameFor(original.decoding()));
  }

  private static boolean isUndecoded(ErrorRecord stored) {
    return stored.stage().equals(Plan.DECODE_STAGE);
  }

  /**
   * True if only the start of the payload was stored. Records without a lineage show that only in
   * their explanation.
   */
  private static boolean isIncomplete(ErrorRecord stored) {
    return isMarkedIncomplete(stored)
        || (stored.lineage() == null
            && stored.position().line() > 0
            && stored.explanation().contains("larger than max_record_size"));
  }

  private static boolean isMarkedIncomplete(ErrorRecord record) {
    return requireNonNull(record.original())
        .decoding()
        .containsKey(ErrorRecord.Original.INCOMPLETE);
  }

  /** Removes the position from default stage names, since adding another stage changes it. */
  private static List<String> kinds(List<String> names) {
    return names.stream().map(name -> name.replaceFirst("-\\d+$", "")).toList();
  }
}
