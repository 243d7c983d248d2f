package dev.weir.rocketmq;

import dev.weir.toolkit.disk.StateFile;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * Records that a group has started at the latest offsets, since the brokers cannot tell a new group
 * from one whose offsets they have lost. The file has a line each for its version, the group and
 * every topic.
 */
record GroupFile(Path stateDirectory, RocketMqSourceSettings settings) {
  /** Whether an earlier run has started this group on one of these topics. */
  boolean hasStarted() {
    List<String> lines = file().read(List::copyOf);
    return lines != null
        && lines.getFirst().equals(settings.group())
        && !Collections.disjoint(lines.subList(1, lines.size()), settings.topics());
  }

  void saveStarted() {
    file().write(Stream.concat(Stream.of(settings.group()), settings.topics().stream()).toList());
  }

  private StateFile file() {
    Path path = stateDirectory.resolve("rocketmq-group");
    return new StateFile(path, "weir-rocketmq-group 1", 2, "it describes no group");
  }
}
