package dev.weir.replay.store;

import dev.weir.History;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.Row;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import dev.weir.toolkit.text.ValueJson;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** The lines of error files, of their resolutions, and of a pipeline's history. */
public final class StoredTargets {
  private static final String[] CODES = {Oracle.STATE, "protocol.version.unsupported"};

  private StoredTargets() {}

  /** A record that can be read must survive a round trip, and its index entry must match it. */
  public static void errorRecord(byte[] input, Oracle oracle) throws IOException {
    new Oracle().attempt(() -> IndexedFields.parse(ByteBuffer.wrap(input)), CODES);
    Row row = oracle.attempt(() -> StoredJson.INSTANCE.parse(input), CODES);
    if (row != null && row.containsKey("records")) {
      oracle.attempt(() -> Resolution.fromRow(row), CODES);
      return;
    }
    ErrorRecord record = row == null ? null : oracle.attempt(() -> ErrorRows.fromRow(row), CODES);
    if (record != null) {
      byte[] line = ValueJson.bytes(ErrorRows.toRow(record));
      ErrorRecord again = ErrorRows.fromRow(StoredJson.INSTANCE.parse(line));
      Oracle.requireSame(ValueJson.bytes(ErrorRows.toRow(again)), line);
      IndexedFields head = oracle.attempt(() -> IndexedFields.parse(ByteBuffer.wrap(line)), CODES);
      if (head != null) {
        Oracle.requireSame(
            List.of(head.id(), head.kind().code(), head.hasOriginal()),
            List.of(record.id(), record.code(), record.original() != null));
      }
    }
  }

  /** Lines that are damaged are left out, so nothing is refused. */
  public static void history(byte[] input, Oracle oracle) throws IOException {
    Path folder = Inputs.file("history.jsonl", input).getParent();
    History history = History.of(folder.getParent(), folder.getFileName().toString());
    oracle.attempt(history::alert);
  }

  public static Row writeAndRead(Row row) {
    return StoredJson.INSTANCE.parse(ValueJson.bytes(row));
  }
}
