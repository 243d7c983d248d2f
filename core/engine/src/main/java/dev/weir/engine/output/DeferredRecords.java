package dev.weir.engine.output;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.chain.DeferredRecord;
import dev.weir.engine.checkpoint.RecordRef;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One worker's {@link DeferredRecord}s. Each holds its ticket until it is resumed or dropped. */
final class DeferredRecords {
  private static final int ENTRY_BYTES = 160;

  /** Last stage first: a record may wait for one in a later stage, but never in an earlier one. */
  private final Map<Integer, Deque<Entry>> byStage = new TreeMap<>(Comparator.reverseOrder());

  private final long limitBytes;
  private long usedBytes;
  private boolean hasNewEntries;

  private record Entry(RecordRef ref, DeferredRecord deferred) {
    long bytes() {
      return deferred.bytes() + ENTRY_BYTES;
    }
  }

  DeferredRecords(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** Returns false if there is no room. */
  boolean add(RecordRef ref, DeferredRecord deferred) {
    if (usedBytes >= limitBytes) {
      return false;
    }
    Entry entry = new Entry(ref, deferred);
    usedBytes += entry.bytes();
    hasNewEntries = true;
    ref.ticket().holdDeferred(deferred.stageIndex());
    byStage.computeIfAbsent(deferred.stageIndex(), _ -> new ArrayDeque<>()).addLast(entry);
    return true;
  }

  /** Makes room once the sinks have answered for every row. It runs no stage. */
  void dropDuplicates() {
    if (!hasNewEntries) {
      return;
    }
    hasNewEntries = false;
    for (Deque<Entry> entries : byStage.values()) {
      for (int left = entries.size(); left > 0; left--) {
        Entry entry = entries.removeFirst();
        if (entry.deferred.tryDrop().getAsBoolean()) {
          release(entry);
        } else {
          entries.addLast(entry);
        }
      }
    }
  }

  /** Gives the records whose wait is over to their stages again, in order. */
  void resume(ProcessingContext context, long nowNanos) {
    if (!byStage.isEmpty()) {
      // A resumed record may be deferred by another stage, which adds to the map.
      for (int stageIndex : List.copyOf(byStage.keySet())) {
        resume(stageIndex, context, nowNanos);
      }
    }
  }

  private void resume(int stageIndex, ProcessingContext context, long nowNanos) {
    Deque<Entry> entries = requireNonNull(byStage.get(stageIndex));
    for (int left = entries.size();
        left > 0
            && !entries.isEmpty()
            && entries.getFirst().deferred.awaited().isFinalAfter(stageIndex);
        left--) {
      Entry entry = entries.removeFirst();
      try {
        context.resume(entry.ref);
        entry.deferred.retry().run();
      } catch (Throwable e) {
        throw entry.ref.fail(e, nowNanos);
      } finally {
        context.leave();
        release(entry);
      }
    }
  }

  private void release(Entry entry) {
    usedBytes -= entry.bytes();
    entry.ref.ticket().releaseDeferred(entry.deferred.stageIndex());
  }
}
