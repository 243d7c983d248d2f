package dev.weir.kafka;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Where a run ends, and how far its readers are from that. Thread-safe.
 *
 * <p>An assignment says nothing about what may yet come to a reader, so the end is judged over all
 * partitions. Each must be committed to its end, by anyone in the group, or else be read to its end
 * by a reader of this run that still holds it.
 */
final class Bounds {
  /** Null in a run without an end. */
  private final @Nullable Map<TopicPartition, Long> ends;

  /** The partitions not yet committed far enough, each with the offset that will do. */
  private final Map<TopicPartition, Long> awaited = new HashMap<>();

  /** Offsets committed before the run that lie past their partition's end, and so prove nothing. */
  private final Map<TopicPartition, Long> overshoots = new HashMap<>();

  private final Set<HeldPartition> readToEnd = new HashSet<>();
  private volatile boolean reached;

  private Bounds(@Nullable Map<TopicPartition, Long> ends) {
    this.ends = ends;
  }

  static Bounds none() {
    return new Bounds(null);
  }

  /**
   * Takes the ends twice: readers stop at the second, and are content with a commit at the first.
   * With one sample, two processes that start together on a busy topic could each see the later end
   * in a partition of the other's, and wait for each other for ever.
   */
  static Bounds atEnds(
      SliceConsumer consumer,
      Set<TopicPartition> partitions,
      Map<TopicPartition, OffsetAndMetadata> committed) {
    Map<TopicPartition, Long> starts = new HashMap<>(consumer.beginningOffsets(partitions));
    committed.forEach((partition, offset) -> starts.put(partition, offset.offset()));
    return between(starts, consumer.endOffsets(partitions), consumer.endOffsets(partitions));
  }

  static Bounds between(
      Map<TopicPartition, Long> starts,
      Map<TopicPartition, Long> firstEnds,
      Map<TopicPartition, Long> secondEnds) {
    Bounds bounds = new Bounds(Map.copyOf(secondEnds));
    bounds.awaited.putAll(firstEnds);
    bounds.overshoots.putAll(starts);
    bounds.overshoots.entrySet().removeIf(start -> start.getValue() <= bounds.end(start.getKey()));
    starts.forEach(bounds::committed);
    return bounds;
  }

  boolean isFinite() {
    return ends != null;
  }

  /** The first offset that is not read. A partition that is newer than the run has nothing. */
  long end(TopicPartition partition) {
    return ends == null ? Long.MAX_VALUE : ends.getOrDefault(partition, 0L);
  }

  /** Whether the broker has to say what this offset is worth: the topic may have been made anew. */
  boolean isOvershoot(TopicPartition partition, long offset) {
    return Long.valueOf(offset).equals(overshoots.get(partition));
  }

  boolean isReached() {
    return reached;
  }

  synchronized void committed(TopicPartition partition, long offset) {
    Long needed = awaited.get(partition);
    if (needed != null && offset >= needed && !isOvershoot(partition, offset)) {
      awaited.remove(partition);
      judge();
    }
  }

  synchronized void readToEnd(HeldPartition partition) {
    if (readToEnd.add(partition)) {
      judge();
    }
  }

  /** What its holder read and did not commit will be read again. */
  synchronized void released(HeldPartition partition) {
    if (readToEnd.remove(partition)) {
      judge();
    }
  }

  private void judge() {
    if (readToEnd.size() < awaited.size()) {
      reached = false;
      return;
    }
    Set<TopicPartition> unread = new HashSet<>(awaited.keySet());
    readToEnd.forEach(held -> unread.remove(held.id()));
    reached = unread.isEmpty();
  }
}
