package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** Keeps a {@link Progress} in the pipeline's folder, in one file that is replaced as a whole. */
final class ProgressFile {
  private static final String NAME = "postgres.checkpoint";
  private static final String VERSION = "1";
  private static final String TABLE = "table.";

  private final Path file;

  ProgressFile(Path directory) {
    this.file = directory.resolve(NAME);
  }

  Progress load() {
    Properties stored = new Properties();
    try {
      stored.load(new StringReader(Files.readString(file)));
      return progressOf(stored);
    } catch (NoSuchFileException _) {
      return Progress.NONE;
    } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException _) {
      throw Errors.STATE_CORRUPTED
          .because("it is garbled, or of a later version")
          .with(ErrorField.FILE, file);
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  /** Returns once it is durable. */
  void save(Progress progress) {
    StringWriter text = new StringWriter();
    try {
      propertiesOf(progress).store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Disk.replace(file, text.toString().getBytes(UTF_8));
  }

  void startOver() {
    save(load().startingOver());
  }

  private static Properties propertiesOf(Progress progress) {
    Properties stored = new Properties();
    stored.setProperty("version", VERSION);
    stored.setProperty("database", progress.database());
    stored.setProperty("lsn", Long.toString(progress.lsn()));
    stored.setProperty("offset_at_lsn", Long.toString(progress.offsetAtLsn()));
    stored.setProperty("offset", Long.toString(progress.offset()));
    stored.setProperty("accepts_loss", Boolean.toString(progress.acceptsLoss()));
    stored.setProperty("server", progress.history().server());
    stored.setProperty("last_read_lsn", Long.toString(progress.history().lastRead().lsn()));
    stored.setProperty("last_read_micros", Long.toString(progress.history().lastRead().micros()));
    stored.setProperty("version_shift", Long.toString(progress.history().versionShift()));
    progress
        .tables()
        .forEach(
            (table, copy) ->
                stored.setProperty(
                    TABLE + table,
                    copy.membership()
                        + " "
                        + copy.stage()
                        + " "
                        + copy.since()
                        + " "
                        + copy.takenAt()));
    return stored;
  }

  private static Progress progressOf(Properties stored) {
    if (!VERSION.equals(stored.getProperty("version"))) {
      throw new IllegalArgumentException("Another version");
    }
    Map<String, Progress.Copy> tables = new HashMap<>();
    for (String name : stored.stringPropertyNames()) {
      if (name.startsWith(TABLE)) {
        String[] words = stored.getProperty(name, "").split(" ", -1);
        tables.put(
            name.substring(TABLE.length()),
            new Progress.Copy(
                words[0],
                Progress.Stage.valueOf(words[1]),
                Long.parseLong(words[2]),
                Long.parseLong(words[3])));
      }
    }
    return new Progress(
        stored.getProperty("database", ""),
        Long.parseLong(stored.getProperty("lsn", "")),
        Long.parseLong(stored.getProperty("offset_at_lsn", "")),
        Long.parseLong(stored.getProperty("offset", "")),
        tables,
        Boolean.parseBoolean(stored.getProperty("accepts_loss")),
        historyOf(stored));
  }

  /** In a file that has no history, it begins at the checkpoint. */
  private static Progress.History historyOf(Properties stored) {
    return new Progress.History(
        stored.getProperty("server", ""),
        new Commit(
            Long.parseLong(stored.getProperty("last_read_lsn", stored.getProperty("lsn", ""))),
            Long.parseLong(stored.getProperty("last_read_micros", "0"))),
        Long.parseLong(stored.getProperty("version_shift", "0")));
  }
}
