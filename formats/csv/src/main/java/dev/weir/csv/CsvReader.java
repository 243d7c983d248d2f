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
import dev.weir.toolkit.framing.Encodings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/** Reads a row of a stream, or the rows of a message, which is framed like a small file. */
final class CsvReader implements FormatReader<Cells> {
  private static final int MAX_SCHEMAS = 64;
  private static final int MAX_SCHEMA_BYTES = 16 << 20;

  /** What a column takes besides its name, which the header, its notes and the fields all hold. */
  private static final int BYTES_PER_COLUMN = 256;

  private static final int BYTES_PER_CHARACTER = 8;

  /**
   * @param ofText how cells that stay text are read, if a step or a sink wants another type
   */
  private record Known(InputSchema<Cells> schema, Spellings ofText) {}

  private final CsvFormat format;
  private final CsvSettings settings;
  private final Cells cells;
  private final SequencedMap<Header, Known> schemas = new LinkedHashMap<>();
  private long schemaBytes;

  private @Nullable Header lastHeader;
  private @Nullable Known last;

  /** The further rows of the message in hand. */
  private @Nullable CsvFramer message;

  private boolean warnedOfTitles;

  CsvReader(CsvFormat format) {
    this.format = format;
    this.settings = format.settings();
    this.cells = new Cells(settings);
  }

  @Override
  public List<InputSchema<Cells>> expectedSchemas() {
    List<String> columns = settings.columns();
    byte delimiter = Delimiters.of(settings, format.usualDelimiter());
    return columns.isEmpty()
        ? List.of()
        : List.of(known(new Header(delimiter, columns, columns.size(), null)).schema());
  }

  @Override
  public InputSchema<Cells> begin(Payload payload) {
    ByteBuffer bytes = requireNonNull(payload.value());
    message = null;
    if (payload.preamble() instanceof Header header) {
      cells.pointAt(bytes);
      try {
        return schemaOf(header);
      } catch (WeirException failure) {
        throw failure.with(ErrorField.FILE, payload.lane().stream());
      }
    }
    Window window = new Window(Encodings.markedToUtf8(bytes, settings.encoding()));
    message = new CsvFramer(window, 0, format, this::warnOfTitlesOnce);
    Frame first = nextRow();
    if (first == null) {
      throw Faults.noRow();
    }
    try {
      return schemaOf((Header) requireNonNull(first.preamble()));
    } catch (WeirException failure) {
      throw Faults.ofMessage(failure);
    }
  }

  @Override
  public Cells cursor() {
    return cells;
  }

  @Override
  public void end() {}

  @Override
  public boolean nextRecord() {
    return nextRow() != null;
  }

  @Override
  public void close() {
    Spellings.USUAL.takeInHand();
  }

  /** A warning for each message would flood the log. */
  private void warnOfTitlesOnce(long headerLine) {
    if (!warnedOfTitles) {
      warnedOfTitles = true;
      CsvFramer.warnOfTitles(headerLine);
    }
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
  private InputSchema<Cells> schemaOf(Header header) {
    if (header != lastHeader || last == null) {
      last = known(header);
      lastHeader = header;
    }
    // Each time, since a reader that has peeked at its first payload then moves to a worker.
    last.ofText().takeInHand();
    return last.schema();
  }

  private Known known(Header header) {
    return schemas.containsKey(header) ? schemas.get(header) : add(header);
  }

  private Known add(Header header) {
    // Steps write numbers with a point, so text is not sure to have the input's comma.
    DecimalSeparator stated = settings.separatorWith(header.delimiter());
    DecimalSeparator ofText = stated == DecimalSeparator.COMMA ? DecimalSeparator.EITHER : stated;
    Known known = new Known(Columns.schemaOf(header, settings), settings.spellings(ofText));
    schemas.put(header, known);
    schemaBytes += bytesOf(header);
    while (schemas.size() > MAX_SCHEMAS || (schemas.size() > 1 && schemaBytes > MAX_SCHEMA_BYTES)) {
      schemaBytes -= bytesOf(schemas.pollFirstEntry().getKey());
    }
    return known;
  }

  private static long bytesOf(Header header) {
    return header.names().stream()
        .mapToLong(name -> BYTES_PER_COLUMN + (long) BYTES_PER_CHARACTER * name.length())
        .sum();
  }
}
