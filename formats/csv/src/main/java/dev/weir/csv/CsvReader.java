package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.DecimalSeparator;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Spellings;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Payload;
import dev.weir.toolkit.cache.LruCache;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.InputWindow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Reads a row of a stream, or the rows of a message, which is framed like a small file. */
final class CsvReader implements FormatReader<CsvCursor> {
  private static final int MAX_SCHEMAS = 64;
  private static final int MAX_SCHEMA_BYTES = 16 << 20;

  /** A step or a sink converts a text cell to another type by {@code textSpellings}. */
  private record CachedSchema(InputSchema<CsvCursor> schema, Spellings textSpellings) {}

  private final CsvFormat format;
  private final CsvSettings settings;
  private final CsvCursor cells;
  private final LruCache<CsvHeader, CachedSchema> schemas =
      new LruCache<>(MAX_SCHEMAS, MAX_SCHEMA_BYTES, cached -> cached.schema().weight());

  private @Nullable CsvHeader lastHeader;
  private @Nullable CachedSchema last;

  /** Frames the remaining rows of the current message. */
  private @Nullable CsvFramer message;

  /** A warning for each message would flood the log. */
  private final AtomicBoolean warnedOfTitles = new AtomicBoolean();

  CsvReader(CsvFormat format) {
    this.format = format;
    this.settings = format.settings();
    this.cells = new CsvCursor(settings);
  }

  @Override
  public List<InputSchema<CsvCursor>> expectedSchemas() {
    List<String> columns = settings.columns();
    byte delimiter = Delimiters.of(settings, format.defaultDelimiter());
    return columns.isEmpty()
        ? List.of()
        : List.of(cached(new CsvHeader(delimiter, columns, columns.size(), null)).schema());
  }

  @Override
  public InputSchema<CsvCursor> begin(Payload payload) {
    ByteBuffer bytes = requireNonNull(payload.value());
    message = null;
    if (payload.preamble() instanceof CsvHeader header) {
      cells.pointAt(bytes);
      try {
        return schemaOf(header);
      } catch (WeirException failure) {
        throw failure.with(ErrorField.FILE, payload.lane().stream());
      }
    }
    InputWindow window = new InputWindow(Encodings.markedToUtf8(bytes, settings.encoding()));
    message = new CsvFramer(window, 0, format, _ -> !warnedOfTitles.getAndSet(true));
    Frame first = nextRow();
    if (first == null) {
      throw CsvFailures.noRow();
    }
    try {
      return schemaOf((CsvHeader) requireNonNull(first.preamble()));
    } catch (WeirException failure) {
      throw CsvFailures.ofMessage(failure);
    }
  }

  @Override
  public CsvCursor cursor() {
    return cells;
  }

  @Override
  public boolean nextRecord() {
    return nextRow() != null;
  }

  @Override
  public void close() {
    Spellings.USUAL.makeCurrent();
  }

  private @Nullable Frame nextRow() {
    try {
      Frame row = message == null ? null : message.next();
      if (row != null) {
        cells.pointAt(row);
      }
      return row;
    } catch (IOException e) {
      throw new UncheckedIOException("The message is in memory", e);
    }
  }

  @SuppressWarnings("ReferenceEquality") // The rows of a stream share one instance.
  private InputSchema<CsvCursor> schemaOf(CsvHeader header) {
    if (header != lastHeader || last == null) {
      last = cached(header);
      lastHeader = header;
    }
    // Set for each payload, as a reader may peek at the first one before it moves to a worker.
    last.textSpellings().makeCurrent();
    return last.schema();
  }

  private CachedSchema cached(CsvHeader header) {
    return schemas.computeIfAbsent(header, () -> newSchema(header));
  }

  private CachedSchema newSchema(CsvHeader header) {
    // A step may have written the text, with a decimal point even if the input has commas.
    DecimalSeparator stated = settings.separatorWith(header.delimiter());
    DecimalSeparator textSeparator =
        stated == DecimalSeparator.COMMA ? DecimalSeparator.EITHER : stated;
    return new CachedSchema(
        CsvSchema.schemaOf(header, settings), settings.spellings(textSeparator));
  }
}
