package dev.weir.replay.store;

import static java.util.Objects.requireNonNull;

import dev.weir.file.FileSink;
import dev.weir.file.FileSinkSettings;
import dev.weir.json.Json;
import dev.weir.toolkit.store.ErrorStore;
import dev.weir.toolkit.store.JsonText;
import dev.weir.toolkit.store.RowLog;
import java.nio.file.Path;

/** Error records in JSON Lines files, with their resolutions in the folder {@code resolved}. */
record FileErrorStore(FileSink files) implements ErrorStore {
  @Override
  public RowLog records(JsonText json) {
    return new Log(files);
  }

  @Override
  public RowLog resolutions(JsonText json) {
    FileSinkSettings settings = files.settings();
    Path path = settings.path();
    Path beside = path != null ? path.toAbsolutePath().getParent() : settings.directory();
    Path directory = requireNonNull(beside).resolve("resolved");
    return new Log(
        new FileSink(
            FileSinkSettings.builder().directory(directory).prefix(settings.prefix()).build(),
            Json.linesWriter()));
  }

  private record Log(FileSink sink) implements RowLog {
    @Override
    public Reader openReader() {
      return new FileLogReader(sink);
    }
  }
}
