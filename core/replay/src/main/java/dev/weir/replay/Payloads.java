package dev.weir.replay;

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

/** Makes payloads of stored records again, for the present format. For one thread at a time. */
final class Payloads implements AutoCloseable {
  private final Format format;
  private final ConnectorContext context;
  private @Nullable FormatReader<?> reader;
  private ErrorRecord.@Nullable Original counted;
  private int count;

  /**
   * A record's original, the edit of that or, in their place, its current value.
   *
   * @param current what {@link ReplayFormat} gives instead of decoding the value
   */
  record Stored(
      ErrorRecord record,
      @Nullable ByteBuffer value,
      @Nullable Preamble preamble,
      @Nullable Row current)
      implements Payload {
    @Override
    public Lane lane() {
      return record.position().lane();
    }

    @Override
    public long offset() {
      return record.position().offset();
    }

    @Override
    public long line() {
      return record.position().line();
    }

    @Override
    public @Nullable Instant timestamp() {
      return record.position().timestamp();
    }

    @Override
    public byte @Nullable [] key() {
      ErrorRecord.Original original = record.original();
      return original == null ? record.key() : original.key();
    }

    @Override
    public List<Header> headers() {
      return record.headers();
    }

    /** Only files have lines. */
    @Override
    public @Nullable String file() {
      return line() > 0 ? lane().stream() : null;
    }
  }

  Payloads(Format format, ConnectorContext context) {
    this.format = format;
    this.context = context;
  }

  Stored of(ErrorRecord stored) {
    ErrorRecord record = stored.asEdited();
    ErrorRecord.Original original = record.original();
    if (original == null || !Edits.sendsPayload(stored)) {
      return new Stored(record, ByteBuffer.allocate(0), null, (Row) record.current());
    }
    if (original.value() == null) {
      return new Stored(record, null, null, null);
    }
    ErrorRecord.Position at = record.position();
    Framing.Frame frame =
        format.restore(
            new Framing.Frame(
                ByteBuffer.wrap(original.value()), at.offset(), at.line(), null, null),
            original.decoding());
    return new Stored(record, frame.bytes(), frame.preamble(), null);
  }

  /** How many records the original holds. One that cannot be taken apart counts as one. */
  @SuppressWarnings("ReferenceEquality") // The failures of a payload share one instance.
  int countRecords(ErrorRecord record) {
    if (record.original() != counted) {
      count = countRecords(of(record.withCurrentEdited(false)));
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
      // The replay itself will meet this failure, and deal with it.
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
