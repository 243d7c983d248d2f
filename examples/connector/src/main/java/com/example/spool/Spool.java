package com.example.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.toolkit.disk.Disk;
import dev.weir.toolkit.text.ValueText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/** Writes each batch as a file of JSON Lines, which appears whole or not at all. */
@Connector("spool")
public record Spool(
    @Setting("The folder that gets the files. It must exist.") Path directory,
    @Setting("A row whose JSON is longer is rejected.") @Default("1MiB") long maxRowSize)
    implements RowSink {
  public Spool {
    Settings.require(maxRowSize > 0, "max_row_size", "must be positive");
  }

  @Override
  public Writer open(SinkContext context) {
    if (!Files.isDirectory(directory)) {
      throw Errors.NOT_FOUND.because("there is no folder " + directory);
    }
    return (rows, token) -> {
      var lines = rows.stream().map(ValueText::json).toList();
      if (lines.stream().anyMatch(line -> line.getBytes(UTF_8).length > maxRowSize)) {
        // The engine splits the batch to find the row, and writes the others.
        return new WriteResult.SomeRowRejected(
            Errors.SINK_REJECTED.because("the row is longer than max_row_size"));
      }
      // A batch that is sent again has the same token, and so replaces its own file.
      Path file = directory.resolve(UUID.nameUUIDFromBytes(token.getBytes(UTF_8)) + ".jsonl");
      Disk.replace(file, (String.join("\n", lines) + "\n").getBytes(UTF_8));
      return WriteResult.WRITTEN;
    };
  }
}
