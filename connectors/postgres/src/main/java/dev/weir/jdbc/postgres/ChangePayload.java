package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot row or a change.
 *
 * @param row in the text format of COPY, up to {@code length}. For a delete it holds the old row as
 *     far as the server sends it, and for a truncate it is empty.
 * @param isSuperseded whether the row was deleted before its TOAST values could be fetched; those
 *     are then null
 * @param timestamp when the transaction committed; null in a snapshot
 */
record ChangePayload(
    Lane lane,
    long offset,
    @Nullable Instant timestamp,
    Change change,
    TableColumns preamble,
    byte[] row,
    int length,
    boolean isSuperseded)
    implements Payload {
  static final String OPERATION = "operation";
  static final String TABLE = "table";
  static final String VERSION = "version";

  /** The header that holds a key column's value as text. It repeats for each column of the key. */
  static final String KEY = "key";

  /** Error records keep these headers, so that a replay can look the row up again. */
  @Override
  public List<Header> headers() {
    List<Header> headers = new ArrayList<>();
    headers.add(header(OPERATION, change.operation().toString()));
    headers.add(header(TABLE, change.table()));
    headers.add(header(VERSION, Long.toString(change.version())));
    CellCursor cells = new CellCursor();
    cells.begin(row, 0, length);
    for (int i = 0; i < preamble.all().size() && !change.key().isEmpty(); i++) {
      if (cells.advance() && preamble.all().get(i).inKey()) {
        headers.add(header(KEY, cells.asText()));
      }
    }
    return headers;
  }

  @Override
  public @Nullable WeirException defect() {
    return isSuperseded
        ? Errors.FIELD_MISSING
            .because("the log lacks a large value that the update left alone, and the row is gone")
            .with(ErrorField.RESOURCE, change.table())
            .with(
                ErrorField.REMEDY,
                "To have every version, set the table's REPLICA IDENTITY to FULL.")
        : null;
  }

  @Override
  public ByteBuffer value() {
    return ByteBuffer.wrap(row, 0, length);
  }

  private static Header header(String name, String text) {
    return new Header(name, text.getBytes(UTF_8));
  }
}
