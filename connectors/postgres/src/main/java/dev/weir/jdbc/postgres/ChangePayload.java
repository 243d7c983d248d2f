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
 * A row or a change.
 *
 * @param row in the text format of COPY, up to {@code length}. A delete has what the server tells
 *     of the old row, and a truncate has nothing.
 * @param isSuperseded if so, the row has nulls for the large values that are lost
 * @param timestamp when the transaction committed; null in a snapshot
 */
record ChangePayload(
    Lane lane,
    long offset,
    @Nullable Instant timestamp,
    Change change,
    Columns preamble,
    byte[] row,
    int length,
    boolean isSuperseded)
    implements Payload {
  static final String OPERATION = "operation";
  static final String TABLE = "table";
  static final String VERSION = "version";

  /** One for each column of the key, in order, with the server's text of its value. */
  static final String KEY = "key";

  /** What a replay needs to find the row again. Error records keep them. */
  @Override
  public List<Header> headers() {
    List<Header> headers = new ArrayList<>();
    headers.add(header(OPERATION, change.operation().toString()));
    headers.add(header(TABLE, change.table()));
    headers.add(header(VERSION, Long.toString(change.version())));
    Cells cells = new Cells();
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
