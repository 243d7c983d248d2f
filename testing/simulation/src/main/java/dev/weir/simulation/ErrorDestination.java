package dev.weir.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testkit.SinkScript;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a simulated pipeline's error records go: a store that shares originals, as files do, or one
 * that rejects some records and has a fallback, as Kafka does.
 */
final class ErrorDestination {
  final ErrorContent content;

  private final World world;
  private final List<Sink> stores = new ArrayList<>();
  private final List<ErrorRecord> records = new ArrayList<>();
  private final Consumer<Outcome> onStore;
  private @Nullable ErrorRecord lastWithOriginal;
  private boolean replaying;
  private boolean hasDelayedAReplay;

  ErrorDestination(World world, Consumer<Outcome> onStore) {
    this.world = world;
    this.onStore = onStore;
    this.content = world.oneIn(2) ? ErrorContent.BOTH : world.anyOf(List.of(ErrorContent.values()));
    boolean rejects = world.oneIn(2);
    stores.add(
        newStore(
            rejects
                ? SimulatedTable.randomRejections(world, ErrorDestination::isTooLarge)
                : SinkScript.ACCEPT));
    if (rejects) {
      stores.add(newStore(this::keepRejected));
    }
  }

  ErrorHandling handling(ErrorLimit limit, @Nullable ErrorPolicy defaultPolicy) {
    Sink fallback = stores.size() == 1 ? null : stores.getLast();
    return new ErrorHandling(
        stores.getFirst(), fallback == null, fallback, content, limit, defaultPolicy, false);
  }

  /** What the runs have stored, each with its original. */
  List<ErrorRecord> records() {
    return records;
  }

  /** From now on, stored records are not checked as they arrive, but by listing them later. */
  List<Sink> forReplay() {
    replaying = true;
    return stores;
  }

  /** Whether a replay may have waited between two of the writes that record a batch's outcome. */
  boolean hasDelayedAReplay() {
    return hasDelayedAReplay;
  }

  /** Which record has failed. Its value, its original and its lineage must agree on that. */
  Outcome outcomeOf(ErrorRecord record) {
    String byValue = record.current() instanceof Row current ? IdFormat.idOf(current) : null;
    ErrorRecord.Original original = record.original();
    ErrorRecord.Lineage lineage = record.lineage();
    if (original == null || lineage == null) {
      boolean isWhole = byValue != null && (lineage == null || content == ErrorContent.CURRENT);
      world.require(isWhole, "an error keeps its record", record::toString);
      return Outcome.error(record.stage(), requireNonNull(byValue));
    }
    StringBuilder id =
        new StringBuilder(IdFormat.idOf(new String(requireNonNull(original.value()), UTF_8)));
    lineage.path().forEach(place -> id.append('.').append(place));
    if (byValue != null) {
      world.requireEqual(id.toString(), byValue, "an error keeps its record");
    }
    return Outcome.error(record.stage(), id.toString());
  }

  private Sink newStore(SinkScript script) {
    return new MemoryStore(newLog(script).onStore(this::stored), newLog(SinkScript.ACCEPT));
  }

  private ScriptedSink newLog(SinkScript script) {
    SinkScript server = new FaultyServer(world, script, 1, 1);
    return new ScriptedSink()
        .batching(SimulatedTable.randomBatching(world))
        .always(
            call -> {
              if (replaying && world.crashesBy(Fault.CRASH_WHILE_RECORDING)) {
                throw Faults.outage();
              }
              try {
                return server.answer(call);
              } catch (WeirException e) {
                hasDelayedAReplay |= replaying;
                throw e;
              }
            });
  }

  private WriteResult keepRejected(SinkScript.Call call) {
    world.note(Event.ERROR_KEPT_BY_FALLBACK);
    return SinkScript.ACCEPT.answer(call);
  }

  private void stored(Row row) {
    if (replaying) {
      return;
    }
    ErrorRecord alone = ErrorRows.fromRow(row);
    ErrorRecord record = stores.size() == 1 ? alone.sharingOriginalOf(lastWithOriginal) : alone;
    lastWithOriginal = alone.original() == null ? lastWithOriginal : alone;
    world.noteIf(alone.original() == null && record.original() != null, Event.ORIGINAL_SHARED);
    world.noteIf(record.lineage() == null, Event.HELD_RECORD_FAILED);
    records.add(record);
    onStore.accept(outcomeOf(record));
  }

  private static boolean isTooLarge(Row record) {
    return record.get("position") instanceof Row position
        && position.get("offset") instanceof Long offset
        && offset % 5 == 0;
  }
}
