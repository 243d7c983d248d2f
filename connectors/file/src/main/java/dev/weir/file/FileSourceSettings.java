package dev.weir.file;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link FileSource}. */
public record FileSourceSettings(
    @Setting("A file, a folder, a glob such as `incoming/*.csv`, or `-` for standard input.")
        Path path,
    @Setting("Keep running, and read new files and what is appended to known ones.")
        @Default("false")
        boolean follow,
    @Setting("Read a file only once it has been unchanged for this long, and so is complete.")
        @Default("0s")
        Duration minAge,
    @Setting(
            "The folder that a file is moved to once all of it is delivered. If absent, files stay.")
        @Nullable Path moveTo) {

  public FileSourceSettings {
    Settings.require(!minAge.isNegative(), "min_age", "must not be negative");
    Settings.require(
        !follow || moveTo == null || minAge.isPositive(),
        "min_age",
        "must be set for move_to with follow, to say when a file has stopped growing");
    if (moveTo != null) {
      Settings.requireLiteral(
          FilePaths.newPartOf(moveTo),
          "move_to",
          "Name one folder. For one for each run, use a variable, such as ${DAY}.");
    }
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Whether files are read while they grow, so that a file's last record may be half written. */
  boolean isTailing() {
    return follow && minAge.isZero();
  }

  /** Needs a path. */
  public static final class Builder extends FileSourceSettingsBuilder {
    private Builder() {}
  }
}
