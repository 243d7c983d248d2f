package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.StateFile;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The offsets that this pipeline has last seen its group commit, kept in its state directory. The
 * brokers forget a group that has been idle for a week, and it then looks like a new one.
 * Thread-safe.
 *
 * <p>The file's first line has its version, and the second the cluster and the group. Each other
 * line has a topic, a partition and an offset.
 */
final class KnownOffsets {

  private final @Nullable StateFile file;
  private final String owner;
  private final Map<TopicPartition, Long> offsets = new HashMap<>();
  private boolean changed;

  private KnownOffsets(@Nullable StateFile file, String owner) {
    this.file = file;
    this.owner = owner;
  }

  /** For a preview: an instance that has no file. */
  static KnownOffsets none() {
    return new KnownOffsets(null, "");
  }

  /** Ignores offsets that were stored for another group or another cluster. */
  static KnownOffsets load(Path stateDirectory, String clusterId, String group) {
    StateFile file =
        new StateFile(stateDirectory.resolve("kafka-offsets"), "weir-kafka-offsets 1", 1);
    KnownOffsets known = new KnownOffsets(file, clusterId + " " + URLEncoder.encode(group, UTF_8));
    try {
      return requireNonNullElse(file.read(known::parse), known);
    } catch (WeirException e) {
      throw e.descriptor().equals(Errors.STATE_CORRUPTED)
          ? e.with(ErrorField.REMEDY, "Check that the group has its offsets, and delete the file.")
          : e;
    }
  }

  synchronized @Nullable Long get(TopicPartition partition) {
    return offsets.get(partition);
  }

  /**
   * Where to read a partition for which the group has no offset: its beginning, unless retention
   * has removed records that the group had yet to read. The broker then says that the offset is
   * gone.
   */
  synchronized long startOf(TopicPartition partition, long beginning) {
    return Math.min(beginning, offsets.getOrDefault(partition, beginning));
  }

  synchronized void committed(Map<TopicPartition, OffsetAndMetadata> commits) {
    commits.forEach((partition, commit) -> offsets.put(partition, commit.offset()));
    changed |= !commits.isEmpty();
  }

  /** Writes the file if any offset has been committed since the last call. */
  synchronized void save() {
    if (file != null && changed) {
      List<String> lines = new ArrayList<>(List.of(owner));
      offsets.forEach((id, offset) -> lines.add(id.topic() + " " + id.partition() + " " + offset));
      file.write(lines);
      changed = false;
    }
  }

  private synchronized KnownOffsets parse(List<String> lines) {
    if (lines.getFirst().equals(owner)) {
      for (String line : lines.subList(1, lines.size())) {
        String[] words = line.split(" ", 3);
        offsets.put(
            new TopicPartition(words[0], Integer.parseInt(words[1])), Long.valueOf(words[2]));
      }
    }
    return this;
  }
}
