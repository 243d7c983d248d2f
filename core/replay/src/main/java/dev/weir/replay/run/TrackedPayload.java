package dev.weir.replay.run;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import dev.weir.engine.replay.Replayed;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A payload being replayed, with the outcome of each of its items. Not thread-safe. */
final class TrackedPayload implements Replayed {
  final List<ItemOutcome> outcomes;

  /** The failures of records that a stage has held back, which cannot be traced to an item. */
  final List<ErrorRecord> untracedFailures = new ArrayList<>();

  /** Collects the records that the payload splits into, unless it is null. */
  final @Nullable ElementDigests elements;

  private final Payload payload;
  private final long place;

  private final Map<List<Integer>, List<ItemOutcome>> byPath = new HashMap<>();
  private final Map<List<Integer>, List<ItemOutcome>> byAncestor = new HashMap<>();

  private List<ItemOutcome> admitted = List.of();
  private int fanOuts;

  TrackedPayload(
      Payload payload, long place, List<ReplayItem> items, @Nullable ElementDigests elements) {
    this.elements = elements;
    this.place = place;
    this.payload = payload;
    this.outcomes = items.stream().map(ItemOutcome::new).toList();
    for (ItemOutcome outcome : outcomes) {
      List<Integer> path = outcome.item.path();
      byPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(outcome);
      for (int length = 0; length < path.size(); length++) {
        byAncestor.computeIfAbsent(path.subList(0, length), _ -> new ArrayList<>()).add(outcome);
      }
    }
  }

  List<ReplayItem> items() {
    return outcomes.stream().map(outcome -> outcome.item).toList();
  }

  @Nullable Row current() {
    return payload instanceof PayloadRestorer.Stored stored ? stored.current() : null;
  }

  @Override
  public long place() {
    return place;
  }

  @Override
  public boolean admits(List<Integer> path, Object record) {
    if (elements != null) {
      elements.add(path, record);
    }
    fanOuts = Math.max(fanOuts, path.size() - 1);
    admitted = outcomesAt(path);
    admitted.forEach(outcome -> outcome.reached = true);
    return !admitted.isEmpty() || byAncestor.containsKey(path);
  }

  /** Whether the record that was last admitted goes to one of several sinks. */
  boolean goesTo(String sink, BooleanSupplier condition) {
    if (sink.equals(entryStage())) {
      return true;
    }
    List<ItemOutcome> lacking = admitted.stream().filter(outcome -> lacks(outcome, sink)).toList();
    // A stage may emit a held record while the current payload has admitted none.
    boolean matches = (admitted.isEmpty() || !lacking.isEmpty()) && condition.getAsBoolean();
    lacking.stream()
        .filter(outcome -> outcome.item.sink() != null)
        .forEach(outcome -> outcome.markRouted(matches));
    return matches;
  }

  @Override
  public void countRows(String sink, IntFunction<List<Integer>> pathAfter, int rows) {
    for (ItemOutcome outcome : outcomesAt(pathAfter.apply(fanOuts))) {
      outcome.rows += lacks(outcome, sink) ? rows : 0;
    }
  }

  @Override
  public @Nullable String entryStage() {
    return outcomes.getFirst().item.entryStage();
  }

  @Override
  public void failed(ErrorRecord failure) {
    ErrorRecord.Lineage lineage = failure.lineage();
    if (lineage == null) {
      untracedFailures.add(failure);
      return;
    }
    Set<@Nullable String> sinksSeen = new HashSet<>();
    for (ItemOutcome outcome : outcomesAt(lineage.path())) {
      if (lacks(outcome, failure.sink())) {
        if (OverwriteCheck.isRejection(failure)) {
          outcome.rejectingSinks.add(failure.stage());
        }
        // Of several items for the same record, the first fails again and the others are resolved.
        if (sinksSeen.add(outcome.item.sink())) {
          outcome.fail(failure);
        }
      }
    }
    byAncestor.getOrDefault(lineage.path(), List.of()).forEach(outcome -> outcome.fail(failure));
  }

  /** The outcomes of the items at this path, or at an ancestor of it. */
  private List<ItemOutcome> outcomesAt(List<Integer> path) {
    List<ItemOutcome> found = new ArrayList<>();
    for (int length = 0; length <= path.size(); length++) {
      found.addAll(byPath.getOrDefault(path.subList(0, length), List.of()));
    }
    return found;
  }

  private static boolean lacks(ItemOutcome outcome, @Nullable String sink) {
    return sink == null || outcome.item.sink() == null || sink.equals(outcome.item.sink());
  }

  @Override
  public @Nullable ByteBuffer value() {
    return payload.value();
  }

  @Override
  public @Nullable Preamble preamble() {
    return payload.preamble();
  }

  @Override
  public @Nullable String file() {
    return payload.file();
  }

  @Override
  public Lane lane() {
    return payload.lane();
  }

  @Override
  public long offset() {
    return payload.offset();
  }

  @Override
  public long line() {
    return payload.line();
  }

  @Override
  public @Nullable Instant timestamp() {
    return payload.timestamp();
  }

  @Override
  public byte @Nullable [] key() {
    return payload.key();
  }

  @Override
  public List<Header> headers() {
    return payload.headers();
  }

  @Override
  public @Nullable Change change() {
    return payload.change();
  }
}
