package dev.weir.file;

import dev.weir.api.Settings;
import dev.weir.api.sink.Batching;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a {@link FileSink}.
 *
 * @param directory where the files go; it is made when the first of them is
 * @param prefix what the files' names start with
 * @param maxFileSize the bytes at which a new file is started. A batch is never split, so one that
 *     is larger has a file to itself.
 * @param maxTotalSize the most bytes in all files with this prefix, those of earlier runs included
 * @param batching when a batch is written and synced
 */
public record FileSinkSettings(
    Path directory, String prefix, long maxFileSize, long maxTotalSize, Batching batching) {

  public FileSinkSettings {
    Settings.require(
        prefix.matches("[^/\\\\\\p{Cntrl}]+"), "prefix", "must be a name, without a folder");
    Settings.require(maxFileSize > 0, "max_file_size", "must be at least 1 byte");
    Settings.require(maxTotalSize > 0, "max_total_size", "must be at least 1 byte");
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Only the directory has no default. */
  public static final class Builder {
    private @Nullable Path directory;
    private String prefix = "part";
    private long maxFileSize = 128L << 20;
    private long maxTotalSize = Long.MAX_VALUE;
    private Batching batching = Batching.DEFAULT;

    private Builder() {}

    public Builder directory(Path directory) {
      this.directory = directory;
      return this;
    }

    public Builder prefix(String prefix) {
      this.prefix = prefix;
      return this;
    }

    public Builder maxFileSize(long bytes) {
      this.maxFileSize = bytes;
      return this;
    }

    public Builder maxTotalSize(long bytes) {
      this.maxTotalSize = bytes;
      return this;
    }

    public Builder batching(Batching batching) {
      this.batching = batching;
      return this;
    }

    public FileSinkSettings build() {
      return new FileSinkSettings(
          Settings.required(directory, "directory"), prefix, maxFileSize, maxTotalSize, batching);
    }
  }
}
