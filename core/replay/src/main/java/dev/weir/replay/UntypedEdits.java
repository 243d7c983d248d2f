package dev.weir.replay;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.engine.errors.ValueTypes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives types to an edited current value that an earlier version stored without them. They are
 * taken from the value that the original has when it fails at that stage in a rehearsal.
 */
final class UntypedEdits {
  private static final Target UNTYPED =
      new Target.Left(
          "its current value was stored without types, and it no longer fails at that"
              + " stage, so replay it as it is or edit its original");

  private UntypedEdits() {}

  /** Overrides the targets of those records. Returns the rehearsal's failure, if any. */
  static @Nullable WeirException retype(
      Archive.Selection chosen, Targets targets, Rehearsal rehearsal) {
    Map<String, Target.Sent> edits = new HashMap<>();
    List<List<Target.Sent>> originals = new ArrayList<>();
    chosen
        .read(chosen.entries().stream())
        .filter(stored -> stored.javaChain() == null && Edits.sendsPayload(stored))
        .forEach(
            stored -> {
              if (targets.of(stored) instanceof Target.Sent edit
                  && edit.entryStage() != null
                  && targets.of(stored, stored) instanceof Target.Sent original) {
                edits.put(stored.id(), edit);
                originals.add(List.of(original));
                targets.override(stored.id(), UNTYPED);
              }
            });
    return rehearsal.fail(
        originals,
        payload -> {
          Fate fate = payload.fates().getFirst();
          Target.Sent edit = requireNonNull(edits.get(fate.target.record().id()));
          ErrorRecord record = edit.record();
          fate.failures().stream()
              .filter(failure -> failure.stage().equals(record.stage()))
              .findFirst()
              .map(failure -> ValueTypes.retype(record.current(), failure.current()))
              .ifPresent(
                  typed ->
                      targets.override(
                          record.id(),
                          edit.withRecord(
                              record.withContent(record.headers(), record.original(), typed))));
        });
  }
}
