package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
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
  private static final String VERSION = "weir-kafka-offsets 1";

  private final @Nullable Path file;
  private final String owner;
  private final Map<TopicPartition, Long> offsets = new HashMap<>();
  private boolean changed;

  private KnownOffsets(@Nullable Path file, String owner) {
    this.file = file;
    this.owner = owner;
  }

  /** Reads and writes nothing. */
  static KnownOffsets none() {
    return new KnownOffsets(null, "");
  }

  /** What is stored of another group, or another cluster, counts for nothing. */
  static KnownOffsets load(Path stateDirectory, String clusterId, String group) {
    Path file = stateDirectory.resolve("kafka-offsets");
    KnownOffsets known = new KnownOffsets(file, clusterId + " " + URLEncoder.encode(group, UTF_8));
    try {
      List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
      if (!lines.getFirst().equals(VERSION)) {
        throw new IllegalArgumentException("unknown version");
      }
      if (lines.get(1).equals(known.owner)) {
        lines.stream().skip(2).forEach(known::parse);
      }
    } catch (NoSuchFileException _) {
      // This is the pipeline's first run.
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    } catch (RuntimeException e) {
      throw Errors.STATE_CORRUPTED
          .causedBy(e)
          .with(ErrorField.FILE, file)
          .with(ErrorField.REMEDY, "Check that the group has its offsets, and delete the file.");
    }
    return known;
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

  /** Blocks. */
  synchronized void save() {
    if (file != null && changed) {
      StringBuilder text = new StringBuilder(VERSION + "\n" + owner + "\n");
      offsets.forEach(
          (id, offset) -> text.append(id.topic() + " " + id.partition() + " " + offset + "\n"));
      Disk.replace(file, text.toString().getBytes(UTF_8));
      changed = false;
    }
  }

  private synchronized void parse(String line) {
    String[] words = line.split(" ", 3);
    offsets.put(new TopicPartition(words[0], Integer.parseInt(words[1])), Long.valueOf(words[2]));
  }
}
