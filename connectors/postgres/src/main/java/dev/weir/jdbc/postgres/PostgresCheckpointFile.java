package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.jdbc.postgres.PostgresCheckpoint.SnapshotStage;
import dev.weir.jdbc.postgres.PostgresCheckpoint.TableState;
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

/** Stores the checkpoint as a properties file in the pipeline's state directory. */
final class PostgresCheckpointFile {
  private static final String NAME = "postgres.checkpoint";
  private static final String VERSION = "1";
  private static final String TABLE = "table.";

  private final Path file;

  PostgresCheckpointFile(Path directory) {
    this.file = directory.resolve(NAME);
  }

  PostgresCheckpoint load() {
    Properties stored = new Properties();
    try {
      stored.load(new StringReader(Files.readString(file)));
      return checkpointOf(stored);
    } catch (NoSuchFileException _) {
      return PostgresCheckpoint.NONE;
    } catch (CharacterCodingException | IllegalArgumentException | IndexOutOfBoundsException _) {
      throw Errors.STATE_CORRUPTED
          .because("it is garbled, or of a later version")
          .with(ErrorField.FILE, file);
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  /** Returns once it is durable. */
  void save(PostgresCheckpoint checkpoint) {
    StringWriter text = new StringWriter();
    try {
      propertiesOf(checkpoint).store(text, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Disk.replace(file, text.toString().getBytes(UTF_8));
  }

  private static Properties propertiesOf(PostgresCheckpoint checkpoint) {
    Properties stored = new Properties();
    stored.setProperty("version", VERSION);
    stored.setProperty("database", checkpoint.database());
    stored.setProperty("lsn", Long.toString(checkpoint.lsn()));
    stored.setProperty("offset_at_lsn", Long.toString(checkpoint.offsetAtLsn()));
    stored.setProperty("offset", Long.toString(checkpoint.offset()));
    stored.setProperty("accepts_loss", Boolean.toString(checkpoint.acceptsLoss()));
    stored.setProperty("server", checkpoint.history().server());
    stored.setProperty("last_read_lsn", Long.toString(checkpoint.history().lastRead().lsn()));
    stored.setProperty("last_read_micros", Long.toString(checkpoint.history().lastRead().micros()));
    stored.setProperty("version_shift", Long.toString(checkpoint.history().versionShift()));
    checkpoint.tables().forEach((table, state) -> stored.setProperty(TABLE + table, textOf(state)));
    return stored;
  }

  private static PostgresCheckpoint checkpointOf(Properties stored) {
    if (!VERSION.equals(stored.getProperty("version"))) {
      throw new IllegalArgumentException("Another version");
    }
    Map<String, TableState> tables = new HashMap<>();
    for (String name : stored.stringPropertyNames()) {
      if (name.startsWith(TABLE)) {
        tables.put(name.substring(TABLE.length()), stateOf(stored.getProperty(name, "")));
      }
    }
    return new PostgresCheckpoint(
        stored.getProperty("database", ""),
        Long.parseLong(stored.getProperty("lsn", "")),
        Long.parseLong(stored.getProperty("offset_at_lsn", "")),
        Long.parseLong(stored.getProperty("offset", "")),
        tables,
        Boolean.parseBoolean(stored.getProperty("accepts_loss")),
        historyOf(stored));
  }

  private static String textOf(TableState state) {
    return state.membership() + " " + state.stage() + " " + state.since() + " " + state.takenAt();
  }

  private static TableState stateOf(String text) {
    String[] words = text.split(" ", -1);
    return new TableState(
        words[0],
        SnapshotStage.valueOf(words[1]),
        Long.parseLong(words[2]),
        Long.parseLong(words[3]));
  }

  /** A file without the history keys gets a history that begins at its LSN. */
  private static PostgresCheckpoint.History historyOf(Properties stored) {
    return new PostgresCheckpoint.History(
        stored.getProperty("server", ""),
        new Commit(
            Long.parseLong(stored.getProperty("last_read_lsn", stored.getProperty("lsn", ""))),
            Long.parseLong(stored.getProperty("last_read_micros", "0"))),
        Long.parseLong(stored.getProperty("version_shift", "0")));
  }
}
