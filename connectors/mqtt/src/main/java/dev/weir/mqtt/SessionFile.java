package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the session between runs. A broker says only whether it has one: not whether it ever
 * had, nor what it subscribes to. The file has a line each for its version, the session's state,
 * the client id and every filter.
 */
final class SessionFile {
  private static final String VERSION = "weir-mqtt-session 1";
  private static final String LOST = "lost";
  private static final int FIRST_FILTER = 3;

  private final Path file;

  /**
   * @param isLost whether an earlier session was lost, and nobody has accepted that yet
   */
  record Known(String clientId, boolean isLost, List<String> filters) {}

  SessionFile(Path stateDirectory) {
    file = stateDirectory.resolve("mqtt-session");
  }

  @Nullable Known load() {
    try {
      List<String> lines = Files.readAllLines(file);
      if (lines.size() > FIRST_FILTER && lines.getFirst().equals(VERSION)) {
        return new Known(
            lines.get(2), lines.get(1).equals(LOST), lines.subList(FIRST_FILTER, lines.size()));
      }
    } catch (NoSuchFileException _) {
      return null;
    } catch (CharacterCodingException _) {
      // It is as damaged as one that has the wrong lines.
    } catch (IOException e) {
      throw Errors.READ_FAILED.causedBy(e).with(ErrorField.FILE, file);
    }
    throw Errors.STATE_CORRUPTED.because("it describes no session").with(ErrorField.FILE, file);
  }

  void save(Known session) {
    List<String> lines =
        new ArrayList<>(List.of(VERSION, session.isLost ? LOST : "whole", session.clientId));
    lines.addAll(session.filters);
    Disk.replace(file, (String.join("\n", lines) + "\n").getBytes(UTF_8));
  }

  /** Nothing else is forgotten, so that filters which were removed are still unsubscribed. */
  void acceptLoss() {
    Known known = load();
    if (known != null && known.isLost) {
      save(new Known(known.clientId, false, known.filters));
    }
  }
}
