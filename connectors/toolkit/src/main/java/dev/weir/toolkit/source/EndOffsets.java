package dev.weir.toolkit.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The end offsets of a finite run in a consumer group, and whether they are reached. Thread-safe.
 *
 * <p>A rebalance can give any partition to any reader, so the run ends only when all partitions are
 * done. A partition is done if any member of the group has committed its end, or if a reader of
 * this run has read it to its end and still owns it.
 *
 * @param <P> identifies a partition or queue
 */
public final class EndOffsets<P> {
  /** Null in a run without an end. */
  private final @Nullable Map<P, Long> ends;

  /** For each partition that is not committed to its end, the offset that it must reach. */
  private final Map<P, Long> awaited = new HashMap<>();

  /** Offsets from before the run that are past their partition's end, and so cannot be trusted. */
  private final Map<P, Long> overshoots = new HashMap<>();

  private final Set<Holding<P>> readToEnd = new HashSet<>();
  private volatile boolean reached;

  /** One reader's ownership of a partition. Two can overlap if a reader learns late of a loss. */
  public interface Holding<P> {
    P id();
  }

  private EndOffsets(@Nullable Map<P, Long> ends) {
    this.ends = ends;
  }

  public static <P> EndOffsets<P> none() {
    return new EndOffsets<>(null);
  }

  /**
   * The end offsets are sampled twice: readers stop at the second sample, and a commit of the first
   * is enough. With one sample, two processes that start together on a busy topic could each see a
   * later end in the other's partition, and wait for each other for ever.
   */
  public static <P> EndOffsets<P> between(
      Map<P, Long> starts, Map<P, Long> firstEnds, Map<P, Long> secondEnds) {
    EndOffsets<P> bounds = new EndOffsets<>(Map.copyOf(secondEnds));
    bounds.awaited.putAll(firstEnds);
    bounds.overshoots.putAll(starts);
    bounds.overshoots.entrySet().removeIf(start -> start.getValue() <= bounds.end(start.getKey()));
    starts.forEach(bounds::committed);
    return bounds;
  }

  public boolean isFinite() {
    return ends != null;
  }

  /** The first offset that is not read. It is 0 for a partition that was created during the run. */
  public long end(P partition) {
    return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
  }

  /** True if the offset is past the end, as in a recreated topic. A fetch gives the error. */
  public boolean isOvershoot(P partition, long offset) {
    return Long.valueOf(offset).equals(overshoots.get(partition));
  }

  public boolean isReached() {
    return reached;
  }

  public synchronized void committed(P partition, long offset) {
    Long needed = awaited.get(partition);
    if (needed != null && offset >= needed && !isOvershoot(partition, offset)) {
      awaited.remove(partition);
      updateReached();
    }
  }

  public synchronized void readToEnd(Holding<P> partition) {
    if (readToEnd.add(partition)) {
      updateReached();
    }
  }

  /** Called when a reader loses a partition. What it read and did not commit will be read again. */
  public synchronized void released(Holding<P> partition) {
    if (readToEnd.remove(partition)) {
      updateReached();
    }
  }

  private void updateReached() {
    if (readToEnd.size() < awaited.size()) {
      reached = false;
      return;
    }
    Set<P> unread = new HashSet<>(awaited.keySet());
    readToEnd.forEach(held -> unread.remove(held.id()));
    reached = unread.isEmpty();
  }
}
