package dev.weir.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Rereadable;
import dev.weir.api.type.Row;
import dev.weir.engine.chain.Outline;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.plan.Route;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides, for each stored record, which of its payload's records a replay sends, and where. */
final class Targets {
  private static final List<Integer> WHOLE = List.of();
  private static final List<Integer> FIRST = List.of(0);

  /** The name of a pipeline's only sink. */
  static final String ONLY_SINK = "sink";

  private final Plan<?, ?> plan;
  private final Outline chain;
  private final Payloads payloads;
  private final Map<String, ErrorRecord> edits;
  private final List<String> sinks;
  private final Map<String, Target> overrides = new HashMap<>();

  Targets(Plan<?, ?> plan, Outline chain, Payloads payloads, Map<String, ErrorRecord> edits) {
    this.plan = plan;
    this.chain = chain;
    this.payloads = payloads;
    this.edits = edits;
    this.sinks = plan.routes().stream().map(Route::name).toList();
  }

  Target of(ErrorRecord stored) {
    Target decided = overrides.get(stored.id());
    if (decided != null) {
      return decided;
    }
    ErrorRecord edit = edits.get(stored.id());
    if (edit != null && plan.source() instanceof Rereadable) {
      return new Target.Left("a change is replayed from the table's row, so edit that instead");
    }
    ErrorRecord edited = edit == null ? stored : Edits.apply(stored, edit);
    return edited == null
        ? new Target.Left("it has failed again since its edit was taken, so show and edit it anew")
        : of(stored, edited);
  }

  /** Replaces what {@link #of(ErrorRecord)} gives, once a rehearsal has shown more. */
  void override(String id, Target target) {
    overrides.put(id, target);
  }

  /**
   * @param record the stored one, with any edit
   */
  Target of(ErrorRecord stored, ErrorRecord record) {
    return Edits.sendsPayload(record)
        ? fromOriginal(stored.asEdited(), record)
        : fromCurrent(record);
  }

  private Target fromCurrent(ErrorRecord record) {
    String stage = record.stage();
    if (!(record.current() instanceof Row)
        || plan.rowTyping() == null
        || plan.source().isChangeStream()) {
      return new Target.Left(
          "only a pipeline of rows can go on from a current value, and there is no original");
    }
    boolean afterChain = stage.equals(record.sink()) || stage.equals(Plan.ROUTE_STAGE);
    if (!afterChain && !chain.stages().contains(stage)) {
      return new Target.Left(
          "the stage " + stage + ", at which its current value would enter, is gone");
    }
    return toSinks(record, WHOLE, stage, null);
  }

  private Target fromOriginal(ErrorRecord stored, ErrorRecord record) {
    if (plan.source() instanceof Rereadable) {
      // Every sink gets the present row: one that is passed over would take it for gone.
      return new Target.Sent(record, WHOLE, null, null, null);
    }
    if (plan.source().isChangeStream()) {
      return new Target.Left("the source cannot give the present row in place of an old change");
    }
    ErrorRecord sent = record.asEdited();
    if (isIncomplete(stored) && (Edits.haveOnePayload(stored, sent) || isNoted(sent))) {
      return new Target.Left("only the start of its payload was kept, so edit it or load it anew");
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
    if (Edits.haveOnePayload(stored, record)) {
      return path;
    }
    int before = payloads.countRecords(stored);
    if (before == 1 && path.equals(FIRST)) {
      return WHOLE;
    }
    return before == payloads.countRecords(record) ? path : null;
  }

  /**
   * A record without a lineage has only its number, which is enough if one thing can have given it.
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

  private Target toSinks(
      ErrorRecord record, List<Integer> path, @Nullable String entry, @Nullable String doubt) {
    String sink = record.sink();
    if (sink == null || sinks.equals(List.of(sink))) {
      return new Target.Sent(record, path, null, entry, doubt);
    }
    if (sinks.contains(sink) && !chain.holdsRecords()) {
      return new Target.Sent(record, path, sink, entry, doubt);
    }
    String unknown =
        "the sink " + sink + ", which alone lacks it, is gone or cannot be singled out";
    return new Target.Sent(record, path, null, entry, sink.equals(ONLY_SINK) ? doubt : unknown);
  }

  private boolean hasOtherFormat(ErrorRecord stored) {
    ErrorRecord.Original original = requireNonNull(stored.original());
    return !original.format().equals(plan.input().decoding().format().nameFor(original.decoding()));
  }

  private static boolean isUndecoded(ErrorRecord stored) {
    return stored.stage().equals(Plan.DECODE_STAGE);
  }

  /** Records without a lineage have no note either, and say it only in their explanation. */
  private static boolean isIncomplete(ErrorRecord stored) {
    return isNoted(stored)
        || (stored.lineage() == null
            && stored.position().line() > 0
            && stored.explanation().contains("larger than max_record_size"));
  }

  private static boolean isNoted(ErrorRecord record) {
    return requireNonNull(record.original())
        .decoding()
        .containsKey(ErrorRecord.Original.INCOMPLETE);
  }

  /** An unnamed stage has its position in its name, which changes when another is added. */
  private static List<String> kinds(List<String> names) {
    return names.stream().map(name -> name.replaceFirst("-\\d+$", "")).toList();
  }
}
