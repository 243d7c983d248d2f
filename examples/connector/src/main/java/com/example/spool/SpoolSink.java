package com.example.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.toolkit.disk.Disk;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.text.ValueText;
import dev.weir.api.sink.SimpleSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Writes each batch as a file of JSON Lines, which appears whole or not at all. */
public final class SpoolSink extends SimpleSink {
  private final SpoolSettings settings;

  public SpoolSink(SpoolSettings settings) {
    this.settings = settings;
  }

  @Override
  public String description() {
    return "spool:" + settings.directory();
  }

  @Override
  protected Writer open(SinkContext context) {
    if (!Files.isDirectory(settings.directory())) {
      throw SpoolErrors.DIRECTORY_MISSING
          .because("there is no such folder")
          .with(ErrorField.FILE, settings.directory());
    }
    return new BatchWriter();
  }

  private final class BatchWriter implements Writer {
    @Override
    public Type.Struct columns() {
      return Type.Struct.OPEN;
    }

    @Override
    public WriteResult write(List<Row> rows, String token) {
      ByteArrayOutputStream lines = new ByteArrayOutputStream();
      Map<Integer, WeirException> rejected = new HashMap<>();
      for (int i = 0; i < rows.size(); i++) {
        byte[] line = (ValueText.json(rows.get(i)) + "\n").getBytes(UTF_8);
        if (line.length > settings.maxRowBytes()) {
          rejected.put(i, Errors.SINK_REJECTED.because("the row is longer than max_row_size"));
        } else {
          lines.writeBytes(line);
        }
      }
      // A batch that is sent again has the same token, and so replaces its own file.
      String name = UUID.nameUUIDFromBytes(token.getBytes(UTF_8)) + ".jsonl";
      // This returns once the file is durable, as a write must. Its failures have codes.
      Disk.replace(settings.directory().resolve(name), lines.toByteArray());
      return new WriteResult.RowsRejected(rejected);
    }
  }
}
