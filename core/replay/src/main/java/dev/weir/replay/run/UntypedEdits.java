package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.sendsPayload;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ValueTypes;
import dev.weir.replay.store.ErrorLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Restores the types of an edited current value that an earlier version of Weir stored without
 * them. It takes them from the value that the original has when it fails at the same stage in a dry
 * run.
 */
final class UntypedEdits {
  private static final ReplayDecision UNTYPED =
      new ReplayDecision.Skip(
          "its current value was stored without types, and it no longer fails at that"
              + " stage, so replay it as it is or edit its original");

  private UntypedEdits() {}

  /** Overrides the planner's decisions, and returns the dry run's failure or null. */
  static @Nullable WeirException retype(
      ErrorLog.Selection chosen, ReplayPlanner planner, DryRun dryRun) {
    Map<String, ReplayItem> edits = new HashMap<>();
    List<List<ReplayItem>> originals = new ArrayList<>();
    for (ErrorRecord stored : chosen.records().filter(each -> each.javaChain() == null).toList()) {
      if (sendsPayload(stored)
          && planner.decide(stored) instanceof ReplayItem edit
          && edit.entryStage() != null
          && planner.decide(stored, stored) instanceof ReplayItem original) {
        edits.put(stored.id(), edit);
        originals.add(List.of(original));
        planner.override(stored.id(), UNTYPED);
      }
    }
    return dryRun.collectFailures(
        originals,
        payload -> {
          ItemOutcome outcome = payload.outcomes.getFirst();
          ReplayItem edit = requireNonNull(edits.get(outcome.item.id()));
          ErrorRecord record = edit.record();
          outcome.failures().stream()
              .filter(failure -> failure.stage().equals(record.stage()))
              .findFirst()
              .map(failure -> ValueTypes.retype(record.current(), failure.current()))
              .map(typed -> record.withContent(record.headers(), record.original(), typed))
              .ifPresent(typed -> planner.override(record.id(), edit.withRecord(typed)));
        });
  }
}
