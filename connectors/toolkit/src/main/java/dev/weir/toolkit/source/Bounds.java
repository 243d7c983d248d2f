package dev.weir.toolkit.source;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a run in a consumer group ends, and how far its readers are from that. Thread-safe.
 *
 * <p>An assignment says nothing about what may yet come to a reader, so the end is judged over all
 * partitions. Each must be committed to its end, by anyone in the group, or else be read to its end
 * by a reader of this run that still holds it.
 *
 * @param <P> names a partition or queue
 */
public final class Bounds<P> {
  /** Null in a run without an end. */
  private final @Nullable Map<P, Long> ends;

  /** The partitions not yet committed far enough, each with the offset that will do. */
  private final Map<P, Long> awaited = new HashMap<>();

  /** Offsets committed before the run that lie past their partition's end, and so prove nothing. */
  private final Map<P, Long> overshoots = new HashMap<>();

  private final Set<Holding<P>> readToEnd = new HashSet<>();
  private volatile boolean reached;

  /** One reader's hold on a partition. Two of them overlap if a reader learns late of a loss. */
  public interface Holding<P> {
    P id();
  }

  private Bounds(@Nullable Map<P, Long> ends) {
    this.ends = ends;
  }

  public static <P> Bounds<P> none() {
    return new Bounds<>(null);
  }

  /**
   * The ends are taken twice: readers stop at the second, and are content with a commit at the
   * first. With one sample, two processes that start together on a busy topic could each see the
   * later end in a partition of the other's, and wait for each other for ever.
   */
  public static <P> Bounds<P> between(
      Map<P, Long> starts, Map<P, Long> firstEnds, Map<P, Long> secondEnds) {
    Bounds<P> bounds = new Bounds<>(Map.copyOf(secondEnds));
    bounds.awaited.putAll(firstEnds);
    bounds.overshoots.putAll(starts);
    bounds.overshoots.entrySet().removeIf(start -> start.getValue() <= bounds.end(start.getKey()));
    starts.forEach(bounds::committed);
    return bounds;
  }

  public boolean isFinite() {
    return ends != null;
  }

  /** The first offset that is not read. A partition that is newer than the run has nothing. */
  public long end(P partition) {
    return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
  }

  /** Whether the broker has to say what this offset is worth: the topic may have been made anew. */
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
      judge();
    }
  }

  public synchronized void readToEnd(Holding<P> partition) {
    if (readToEnd.add(partition)) {
      judge();
    }
  }

  /** What its holder read and did not commit will be read again. */
  public synchronized void released(Holding<P> partition) {
    if (readToEnd.remove(partition)) {
      judge();
    }
  }

  private void judge() {
    if (readToEnd.size() < awaited.size()) {
      reached = false;
      return;
    }
    Set<P> unread = new HashSet<>(awaited.keySet());
    readToEnd.forEach(held -> unread.remove(held.id()));
    reached = unread.isEmpty();
  }
}
