package dev.weir.mqtt;

import dev.weir.toolkit.disk.StateFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the session between runs. A broker says only whether it has one: not whether it ever
 * had, nor what it subscribes to. The file has a line each for its version, the session's state,
 * the client id and every filter.
 */
record SessionFile(Path stateDirectory) {
  private static final String LOST = "lost";

  /** {@code isLost} is true from the loss of a session until an operator accepts it. */
  record Content(String clientId, boolean isLost, List<String> filters) {}

  @Nullable Content load() {
    return file()
        .read(
            lines ->
                new Content(
                    lines.get(1), lines.get(0).equals(LOST), lines.subList(2, lines.size())));
  }

  void save(Content session) {
    List<String> lines =
        new ArrayList<>(List.of(session.isLost ? LOST : "whole", session.clientId));
    lines.addAll(session.filters);
    file().write(lines);
  }

  /** Keeps the filters, so that those removed from the settings are still unsubscribed. */
  void acceptLoss() {
    Content stored = load();
    if (stored != null && stored.isLost) {
      save(new Content(stored.clientId, false, stored.filters));
    }
  }

  private StateFile file() {
    Path path = stateDirectory.resolve("mqtt-session");
    return new StateFile(path, "weir-mqtt-session 1", 3, "it describes no session");
  }
}
