package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/**
 * Remembers that a group has started at the latest offsets. If the brokers lose its offsets, it
 * looks new to them. The file has a line each for its version, the group and every topic.
 */
final class GroupFile {
  private static final String VERSION = "weir-rocketmq-group 1";
  private static final int FIRST_TOPIC = 2;

  private final Path file;
  private final RocketMqSourceSettings settings;

  GroupFile(Path stateDirectory, RocketMqSourceSettings settings) {
    this.file = stateDirectory.resolve("rocketmq-group");
    this.settings = settings;
  }

  /** Whether an earlier run has started this group on one of these topics. */
  boolean hasStarted() {
    List<String> lines;
    try {
      lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (NoSuchFileException _) {
      return false;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
    if (lines.size() <= FIRST_TOPIC || !lines.getFirst().equals(VERSION)) {
      throw Errors.STATE_CORRUPTED.because("it describes no group").with(ErrorField.FILE, file);
    }
    return lines.get(1).equals(settings.group())
        && !Collections.disjoint(lines.subList(FIRST_TOPIC, lines.size()), settings.topics());
  }

  void saveStarted() {
    String topics = String.join("\n", settings.topics());
    Disk.replace(file, String.join("\n", VERSION, settings.group(), topics, "").getBytes(UTF_8));
  }
}
