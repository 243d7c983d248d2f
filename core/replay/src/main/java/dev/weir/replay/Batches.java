package dev.weir.replay;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.RowBlock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Cuts the chosen records into batches. Those that an earlier replay left unfinished come first, as
 * they were, so that they get their tokens again.
 */
final class Batches implements Iterator<List<List<Target.Sent>>> {
  private final Archive.Selection chosen;
  private final Targets targets;
  private final long maxBytes;
  private final Deque<int[]> unfinished = new ArrayDeque<>();
  private final int[] others;
  private int next;

  /**
   * @param entries those of {@code chosen} that are sent, in order
   */
  Batches(Archive.Selection chosen, int[] entries, Targets targets, long maxBytes) {
    this.chosen = chosen;
    this.targets = targets;
    this.maxBytes = maxBytes;
    BitSet free = new BitSet();
    Arrays.stream(entries).forEach(free::set);
    for (int[] batch : chosen.unfinishedBatches()) {
      int[] members = Arrays.stream(batch).filter(free::get).toArray();
      Arrays.stream(members).forEach(free::clear);
      if (members.length > 0) {
        unfinished.addFirst(members);
      }
    }
    this.others = Arrays.stream(entries).filter(free::get).toArray();
  }

  /** The entries of the unfinished batches that are still to come. */
  IntStream interrupted() {
    return unfinished.stream().flatMapToInt(Arrays::stream);
  }

  @Override
  public boolean hasNext() {
    return !unfinished.isEmpty() || next < others.length;
  }

  /** The next batch's targets, payload by payload. It may be empty. */
  @Override
  public List<List<Target.Sent>> next() {
    List<List<Target.Sent>> batch = new ArrayList<>();
    if (!unfinished.isEmpty()) {
      Arrays.stream(unfinished.getFirst()).forEach(entry -> add(entry, batch));
      unfinished.removeFirst();
      return batch;
    }
    long bytes = 0;
    int end = next;
    while (end < others.length && end - next < Resolution.MAX_RECORDS && bytes < maxBytes) {
      bytes += add(others[end++], batch);
    }
    // Only now, since a read that fails is tried again.
    next = end;
    return batch;
  }

  /** Returns roughly the memory that the entry adds. */
  private long add(int entry, List<List<Target.Sent>> batch) {
    ErrorRecord stored = chosen.read(entry);
    if (stored == null || !(targets.of(stored) instanceof Target.Sent target)) {
      return 0;
    }
    long bytes = RowBlock.estimateBytes(target.record().current());
    if (!batch.isEmpty() && batch.getLast().getFirst().sharesPayloadWith(target)) {
      batch.getLast().add(target);
      return bytes;
    }
    batch.add(new ArrayList<>(List.of(target)));
    ErrorRecord.Original original = target.record().original();
    return bytes + (original == null ? 0 : RowBlock.estimateBytes(original.value()));
  }
}
