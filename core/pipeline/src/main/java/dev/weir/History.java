package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A pipeline's runs and changes of status, as JSON Lines in its folder of the data directory. A
 * full file is rotated, and only the previous one is kept. Only the run that holds the folder's
 * lock writes; anyone may read at any time.
 */
public final class History {
  static final int MAX_FILE_BYTES = 256 << 10;
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Path file;
  private final Path olderFile;

  History(Path stateDirectory) {
    this.file = stateDirectory.resolve("history.jsonl");
    this.olderFile = stateDirectory.resolve("history.1.jsonl");
  }

  public static History of(Path dataDirectory, String pipeline) {
    return new History(dataDirectory.resolve(pipeline));
  }

  /** Oldest first. A line that a crash has torn, or that is of a later format, is left out. */
  public List<HistoryEntry> read() {
    // Reading the newer file first means that a rotation duplicates lines, and loses none.
    List<String> newer = lines(file);
    Function<String, Row> parser = Json.parser(JsonSettings.DEFAULT);
    return Stream.concat(lines(olderFile).stream(), newer.stream())
        .distinct()
        .flatMap(line -> parse(parser, line))
        .toList();
  }

  /** The last run that ended with an error, unless the pipeline has run since. */
  public Optional<HistoryEntry> alert() {
    return read().reversed().stream()
        .filter(
            entry ->
                entry.raisesAlert()
                    || entry.status() == Status.RUNNING
                    || entry.status() == Status.FINISHED)
        .findFirst()
        .filter(HistoryEntry::raisesAlert);
  }

  /** Only logs a failure, so that the history cannot stop the pipeline. */
  void append(HistoryEntry entry) {
    try {
      long size = file.toFile().length();
      // An empty line before each run keeps its first entry apart from a torn line.
      String before = size > 0 && entry.status() == Status.STARTING ? "\n" : "";
      byte[] line = (before + Json.text(entry.toRow()) + "\n").getBytes(UTF_8);
      if (size + line.length > MAX_FILE_BYTES) {
        Files.move(file, olderFile, ATOMIC_MOVE);
      }
      Files.write(file, line, CREATE, APPEND);
    } catch (IOException _) {
      LOG.log(Level.WARNING, () -> "The history in " + file + " cannot be written");
    }
  }

  private static List<String> lines(Path path) {
    try {
      return new String(Files.readAllBytes(path), UTF_8).lines().toList();
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException e) {
      throw Errors.READ_FAILED.causedBy(e).with(ErrorField.FILE, path);
    }
  }

  private static Stream<HistoryEntry> parse(Function<String, Row> parser, String line) {
    try {
      return Stream.of(HistoryEntry.fromRow(parser.apply(line)));
    } catch (RuntimeException _) {
      return Stream.empty();
    }
  }
}
