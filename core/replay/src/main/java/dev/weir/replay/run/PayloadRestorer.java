package dev.weir.replay.run;

import static dev.weir.replay.store.ErrorRecords.sendsPayload;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.Preamble;
import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns stored error records into payloads of the current format. Not thread-safe. */
final class PayloadRestorer implements AutoCloseable {
  private final Format format;
  private final ConnectorContext context;
  private @Nullable FormatReader<?> reader;
  private ErrorRecord.@Nullable Original counted;
  private int count;

  /** A record's original or its edit, or a {@code current} value that needs no decoding. */
  record Stored(
      Lane lane,
      long offset,
      long line,
      @Nullable Instant timestamp,
      byte @Nullable [] key,
      List<Header> headers,
      @Nullable ByteBuffer value,
      @Nullable Preamble preamble,
      @Nullable Row current)
      implements Payload {

    static Stored of(
        ErrorRecord record,
        @Nullable ByteBuffer value,
        @Nullable Preamble preamble,
        @Nullable Row current) {
      ErrorRecord.Position at = record.position();
      byte[] key = record.original() == null ? record.key() : record.original().key();
      return new Stored(
          at.lane(),
          at.offset(),
          at.line(),
          at.timestamp(),
          key,
          record.headers(),
          value,
          preamble,
          current);
    }

    /** Only files have lines. */
    @Override
    public @Nullable String file() {
      return line > 0 ? lane.stream() : null;
    }
  }

  PayloadRestorer(Format format, ConnectorContext context) {
    this.format = format;
    this.context = context;
  }

  Stored restore(ErrorRecord stored) {
    ErrorRecord record = stored.asEdited();
    ErrorRecord.Original original = record.original();
    if (original == null || !sendsPayload(stored)) {
      return Stored.of(record, ByteBuffer.allocate(0), null, (Row) record.current());
    }
    if (original.value() == null) {
      return Stored.of(record, null, null, null);
    }
    ErrorRecord.Position at = record.position();
    ByteBuffer bytes = ByteBuffer.wrap(original.value());
    Framing.Frame bare = new Framing.Frame(bytes, at.offset(), at.line(), null, null);
    Framing.Frame frame = format.restore(bare, original.decoding());
    return Stored.of(record, frame.bytes(), frame.preamble(), null);
  }

  /** How many records the original holds. An original that cannot be decoded counts as one. */
  @SuppressWarnings("ReferenceEquality") // The failures of a payload share one instance.
  int countRecords(ErrorRecord record) {
    if (record.original() != counted) {
      count = countRecords(restore(record.withCurrentEdited(false)));
      counted = record.original();
    }
    return count;
  }

  private int countRecords(Payload payload) {
    if (reader == null) {
      reader = format.open(List.of(), context);
    }
    int records = 1;
    try {
      if (payload.value() != null && reader.begin(payload) != null) {
        while (reader.nextRecord()) {
          records++;
        }
      }
    } catch (WeirException _) {
      // The replay itself will hit the same failure, and handle it.
    }
    return records;
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }
}
