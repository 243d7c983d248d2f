package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.Replayed;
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

/** One payload on its way through a replay, with the targets in it. For the replay's worker. */
final class Resend implements Replayed {
  private final Payload payload;
  private final long place;
  private final List<Fate> fates;
  private final Map<List<Integer>, List<Fate>> byPath = new HashMap<>();
  private final Map<List<Integer>, List<Fate>> byAncestor = new HashMap<>();
  private final List<ErrorRecord> strays = new ArrayList<>();
  private final @Nullable Elements elements;
  private List<Fate> inHand = List.of();
  private int fanOuts;

  /**
   * @param elements is told what the payload is taken apart into
   */
  Resend(Payload payload, long place, List<Target.Sent> targets, @Nullable Elements elements) {
    this.elements = elements;
    this.place = place;
    this.payload = payload;
    this.fates = targets.stream().map(Fate::new).toList();
    for (Fate fate : fates) {
      List<Integer> path = fate.target.path();
      byPath.computeIfAbsent(path, _ -> new ArrayList<>()).add(fate);
      for (int length = 0; length < path.size(); length++) {
        byAncestor.computeIfAbsent(path.subList(0, length), _ -> new ArrayList<>()).add(fate);
      }
    }
  }

  List<Target.Sent> targets() {
    return fates.stream().map(fate -> fate.target).toList();
  }

  List<Fate> fates() {
    return fates;
  }

  /** The failures of records that a stage has held back, which may be of any target. */
  List<ErrorRecord> strays() {
    return strays;
  }

  @Nullable Elements elements() {
    return elements;
  }

  @Nullable Row current() {
    return payload instanceof Payloads.Stored stored ? stored.current() : null;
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
    inHand = wanting(path);
    inHand.forEach(Fate::reach);
    return !inHand.isEmpty() || byAncestor.containsKey(path);
  }

  /** Whether the record that was last admitted goes to one of several sinks. */
  boolean goesTo(String sink, BooleanSupplier condition) {
    if (sink.equals(entryStage())) {
      return true;
    }
    List<Fate> lacking = inHand.stream().filter(fate -> lacks(fate, sink)).toList();
    // What a stage has held back may come out while a payload that was not decoded is in hand.
    boolean matches = (inHand.isEmpty() || !lacking.isEmpty()) && condition.getAsBoolean();
    lacking.stream()
        .filter(fate -> fate.target.sink() != null)
        .forEach(fate -> fate.route(matches));
    return matches;
  }

  @Override
  public void countRows(String sink, IntFunction<List<Integer>> pathAfter, int rows) {
    for (Fate fate : wanting(pathAfter.apply(fanOuts))) {
      fate.countRows(lacks(fate, sink) ? rows : 0);
    }
  }

  @Override
  public @Nullable String entryStage() {
    return fates.getFirst().target.entryStage();
  }

  @Override
  public void failed(ErrorRecord failure) {
    ErrorRecord.Lineage lineage = failure.lineage();
    if (lineage == null) {
      strays.add(failure);
      return;
    }
    Set<@Nullable String> sinksSeen = new HashSet<>();
    for (Fate fate : wanting(lineage.path())) {
      if (lacks(fate, failure.sink())) {
        fate.noteIfRejection(failure);
        // Targets that stand for the same record become one.
        if (sinksSeen.add(fate.target.sink())) {
          fate.fail(failure);
        }
      }
    }
    byAncestor.getOrDefault(lineage.path(), List.of()).forEach(fate -> fate.fail(failure));
  }

  /** The targets that are the record at this path, or an ancestor of it. */
  private List<Fate> wanting(List<Integer> path) {
    List<Fate> found = new ArrayList<>();
    for (int length = 0; length <= path.size(); length++) {
      found.addAll(byPath.getOrDefault(path.subList(0, length), List.of()));
    }
    return found;
  }

  private static boolean lacks(Fate fate, @Nullable String sink) {
    return sink == null || fate.target.sink() == null || sink.equals(fate.target.sink());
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
