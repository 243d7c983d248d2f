package dev.weir.replay.run;

import dev.weir.api.report.ErrorRecord;
import dev.weir.api.sink.RowBlock;
import dev.weir.replay.store.ErrorLog;
import dev.weir.replay.store.ErrorLogWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits the chosen records into batches. Batches that an earlier replay left unfinished come
 * first, with the same members, so that they get the same tokens.
 */
final class ReplayBatches implements Iterator<List<List<ReplayItem>>> {
  private final ErrorLog.Selection chosen;
  private final ReplayPlanner planner;
  private final long maxBytes;
  private final Deque<int[]> unfinished = new ArrayDeque<>();
  private final int[] others;
  private int next;

  /** {@code entries} are those of {@code chosen} to send, in order. */
  ReplayBatches(ErrorLog.Selection chosen, int[] entries, ReplayPlanner planner, long maxBytes) {
    this.chosen = chosen;
    this.planner = planner;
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

  /** The next batch's items, grouped by payload. It may be empty. */
  @Override
  public List<List<ReplayItem>> next() {
    List<List<ReplayItem>> batch = new ArrayList<>();
    if (!unfinished.isEmpty()) {
      Arrays.stream(unfinished.getFirst()).forEach(entry -> add(entry, batch));
      unfinished.removeFirst();
      return batch;
    }
    long bytes = 0;
    int end = next;
    while (end < others.length
        && end - next < ErrorLogWriter.MAX_BATCH_RECORDS
        && bytes < maxBytes) {
      bytes += add(others[end++], batch);
    }
    // Advance only now, because the engine calls again after a failed read.
    next = end;
    return batch;
  }

  /** Returns roughly the memory that the entry adds. */
  private long add(int entry, List<List<ReplayItem>> batch) {
    ErrorRecord stored = chosen.read(entry);
    if (stored == null || !(planner.decide(stored) instanceof ReplayItem item)) {
      return 0;
    }
    long bytes = RowBlock.estimateBytes(item.record().current());
    if (!batch.isEmpty() && batch.getLast().getFirst().sharesPayloadWith(item)) {
      batch.getLast().add(item);
      return bytes;
    }
    batch.add(new ArrayList<>(List.of(item)));
    ErrorRecord.Original original = item.record().original();
    return bytes + (original == null ? 0 : RowBlock.estimateBytes(original.value()));
  }
}
