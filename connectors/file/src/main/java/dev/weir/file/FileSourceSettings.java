package dev.weir.file;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link FileSource}.
 *
 * @param path a file, the files directly in a folder, or a glob
 * @param follow whether to keep running, and read new files and what is added to known ones
 * @param minAge how long a file must be unchanged to be read. Such a file counts as complete.
 * @param moveTo the folder that a file is moved to once all of it is delivered
 */
public record FileSourceSettings(
    @Setting("A file, a folder, a glob such as incoming/*.csv, or - for standard input.") Path path,
    @Setting("Keep running, and read new files and what is added to known ones.") boolean follow,
    @Setting("Read a file only once it has been unchanged for this long, and so is complete.")
        Duration minAge,
    @Setting("The folder that a file is moved to once all of it is delivered.")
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

  /** Whether files are read while they grow, so that the end of one may be half written. */
  boolean isTailing() {
    return follow && minAge.isZero();
  }

  /** Only the path has no default. */
  public static final class Builder {
    private @Nullable Path path;
    private boolean follow;
    private Duration minAge = Duration.ZERO;
    private @Nullable Path moveTo;

    private Builder() {}

    public Builder path(Path path) {
      this.path = path;
      return this;
    }

    public Builder follow(boolean follow) {
      this.follow = follow;
      return this;
    }

    public Builder minAge(Duration minAge) {
      this.minAge = minAge;
      return this;
    }

    public Builder moveTo(@Nullable Path folder) {
      this.moveTo = folder;
      return this;
    }

    public FileSourceSettings build() {
      return new FileSourceSettings(Settings.required(path, "path"), follow, minAge, moveTo);
    }
  }
}
