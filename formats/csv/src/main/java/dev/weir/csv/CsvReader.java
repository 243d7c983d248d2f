package dev.weir.csv;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.DecimalComma;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Encodings;
import dev.weir.api.source.Framing.Frame;
import dev.weir.api.source.Payload;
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

  private final CsvFormat format;
  private final CsvSettings settings;
  private final Cells cells;
  private final SequencedMap<Header, InputSchema<Cells>> schemas = new LinkedHashMap<>();

  private @Nullable Header lastHeader;
  private @Nullable InputSchema<Cells> lastSchema;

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
        : List.of(schemaOf(new Header(delimiter, columns, columns.size(), null)));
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
    DecimalComma.setInHand(false);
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
    if (header != lastHeader || lastSchema == null) {
      lastSchema = schemas.computeIfAbsent(header, _ -> Columns.schemaOf(header, settings));
      lastHeader = header;
      DecimalComma.setInHand(
          !Numbers.expectsPoints(settings.decimalSeparator(), header.delimiter()));
      if (schemas.size() > MAX_SCHEMAS) {
        schemas.pollFirstEntry();
      }
    }
    return lastSchema;
  }
}
