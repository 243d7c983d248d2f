package dev.weir.file;

import static dev.weir.api.Settings.require;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.ErrorField;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.toolkit.disk.Disk;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link FileSink}. */
public record FileSinkSettings(
    @Setting(
            "The file to write. Later runs and rolls write files beside it, with the time in their names.")
        @Nullable Path path,
    @Setting("In place of `path`: a folder for files that are named by prefix and time.")
        @Nullable Path directory,
    @Setting("What the names of the files in `directory` start with.") @Default(DEFAULT_PREFIX)
        String prefix,
    @Setting("How rows are written. If absent, as the extension of `path` says, or as JSON Lines.")
        @Nullable RowFormat format,
    @Setting(
            value =
                "The size at which a new file is started. If absent, 128MiB for `directory`, and no limit for `path`.",
            size = true)
        @Nullable Long maxFileSize,
    @Setting(
            "How long after its first batch a file is still appended to. If absent, there is no limit.")
        @Nullable Duration maxFileAge,
    @Setting(
            value =
                "The most that all of the sink's files may hold, including those of earlier runs.",
            size = true)
        @Default("unlimited")
        long maxTotalSize,
    @Setting("When a batch is written and synced.") @Default("{}") Batching batch) {

  private static final String DEFAULT_PREFIX = "part";
  private static final long DIRECTORY_FILE_SIZE = 128L << 20;

  private static final String INSTEAD_OF_TEMPLATE =
      "For files by time, set directory and max_file_age: each name has its file's time. For files"
          + " by a field's value, list sinks that each have a when. For one name for each run, use"
          + " a variable, such as ${DAY}.";

  public FileSinkSettings {
    require((path == null) != (directory == null), "path", "give either path or directory");
    require(prefix.matches("[^/\\\\\\p{Cntrl}]+"), "prefix", "must be a name, without a folder");
    Settings.requireLiteral(prefix, "prefix", INSTEAD_OF_TEMPLATE);
    checkEncoding(prefix, "prefix");
    if (path == null) {
      checkTarget(requireNonNull(directory), "directory");
    } else {
      checkTarget(path, "path");
      require(prefix.equals(DEFAULT_PREFIX), "prefix", "goes with directory, not with path");
      require(path.getFileName() != null, "path", "must name a file");
      require(
          !path.toString().matches("(?i).*\\.(gz|zst|zstd|zip|bz2|xz)"),
          "path",
          "names a compressed file, and the file sink does not compress");
    }
    require(maxFileSize == null || maxFileSize > 0, "max_file_size", "must be at least 1 byte");
    if (maxFileAge != null) {
      Settings.requirePositive(maxFileAge, "max_file_age");
    }
    require(maxTotalSize > 0, "max_total_size", "must be at least 1 byte");
  }

  private static void checkTarget(Path target, String setting) {
    checkEncoding(target.toAbsolutePath().toString(), setting);
    Settings.requireLiteral(FilePaths.newPartOf(target), setting, INSTEAD_OF_TEMPLATE);
  }

  /** File names are built as strings, so the platform's encoding must be able to hold them. */
  private static void checkEncoding(String name, String setting) {
    try {
      var _ = Path.of(name);
    } catch (InvalidPathException e) {
      throw Disk.invalidName(e).with(ErrorField.SETTING, setting);
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** A user who names one file expects all rows in it, so it rolls only on request. */
  long rollSize() {
    if (maxFileSize != null) {
      return maxFileSize;
    }
    return path == null ? DIRECTORY_FILE_SIZE : Long.MAX_VALUE;
  }

  /** Needs a path or a directory. */
  public static final class Builder extends FileSinkSettingsBuilder {
    private Builder() {}
  }
}
