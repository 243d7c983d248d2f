package dev.weir.toolkit.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A small text file of state, which is replaced atomically. Its first line names its format.
 *
 * @param header the first line, such as {@code weir-sinks 1}
 * @param minLines how many lines a valid file has at least, after the header
 * @param damage the reason that is reported for a damaged file
 */
public record StateFile(Path path, String header, int minLines, String damage) {
  public StateFile(Path path, String header, int minLines) {
    this(path, header, minLines, "it is garbled, or of a later version");
  }

  /**
   * Parses the lines after the header, or returns null if there is no file.
   *
   * @throws WeirException {@link Errors#STATE_CORRUPTED} if the header differs, lines are missing
   *     or the parser throws
   */
  public <T> @Nullable T read(Function<List<String>, T> parser) {
    List<String> lines;
    try {
      lines = Files.readAllLines(path);
    } catch (NoSuchFileException _) {
      return null;
    } catch (CharacterCodingException _) {
      throw corrupted();
    } catch (IOException e) {
      throw Disk.readFailure(path, e);
    }
    if (lines.size() <= minLines || !lines.getFirst().equals(header)) {
      throw corrupted();
    }
    try {
      return parser.apply(lines.subList(1, lines.size()));
    } catch (RuntimeException _) {
      throw corrupted();
    }
  }

  /** Replaces the file with the header and these lines, and returns once that is durable. */
  public void write(List<String> lines) {
    StringBuilder text = new StringBuilder(header).append('\n');
    lines.forEach(line -> text.append(line).append('\n'));
    Disk.replace(path, text.toString().getBytes(UTF_8));
  }

  private WeirException corrupted() {
    return Errors.STATE_CORRUPTED.because(damage).with(ErrorField.FILE, path);
  }
}
