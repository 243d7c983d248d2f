package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Writes rows as lines of cells. */
final class CsvWriter implements RowFormat {
  private final CsvSettings settings;
  private final byte delimiter;

  CsvWriter(CsvSettings settings, byte defaultDelimiter) {
    Settings.require(
        settings.encoding().equals(UTF_8), "encoding", "is for input: output is always UTF-8");
    Settings.require(
        settings.dateFormat() == null, "date_format", "is for input: output is always ISO 8601");
    this.settings = settings;
    this.delimiter = Delimiters.of(settings, defaultDelimiter);
  }

  @Override
  public Layout openStream(SinkContext context) {
    AtomicReference<@Nullable FieldNames> columns = knownColumns(context);
    return new Layout() {
      @Override
      public Encoder newEncoder(OutputBuffer out) {
        Encoder cells = encoder(columns, new CellWriter(out, delimiter, settings), context);
        return row -> {
          cells.encode(row);
          out.write('\n');
        };
      }

      @Override
      public byte[] opening() {
        OutputBuffer out = new OutputBuffer();
        if (settings.byteOrderMark()) {
          out.write("\uFEFF".getBytes(UTF_8));
        }
        if (!Boolean.FALSE.equals(settings.header())) {
          new CellWriter(out, delimiter, settings).writeHeader(requireNonNull(columns.get()));
        }
        return out.toByteArray();
      }
    };
  }

  @Override
  public Encoding openMessages(String topic, SinkContext context) {
    AtomicReference<@Nullable FieldNames> columns = knownColumns(context);
    return out -> {
      CellWriter cells = new CellWriter(out, delimiter, settings);
      Encoder inColumns = encoder(columns, cells, context);
      if (!settings.expectsHeader()) {
        return inColumns;
      }
      if (settings.columns().isEmpty()) {
        return row -> {
          cells.writeHeader(row.names());
          for (int i = 0; i < row.size(); i++) {
            cells.write(row.names(), i, row.valueAt(i));
          }
        };
      }
      return row -> {
        cells.writeHeader(requireNonNull(columns.get()));
        inColumns.encode(row);
      };
    };
  }

  @Override
  public String fileExtension() {
    return Delimiters.formatName(delimiter);
  }

  private Encoder encoder(
      AtomicReference<@Nullable FieldNames> columns, CellWriter cells, SinkContext context) {
    return new CsvRowEncoder(
        columns, context.isSchemaless() && settings.columns().isEmpty(), cells);
  }

  /** Holds null if the columns are unknown until the first row. */
  private AtomicReference<@Nullable FieldNames> knownColumns(SinkContext context) {
    List<String> names = settings.columns();
    if (!names.isEmpty()) {
      requireColumnsFor(context.recordType().fields());
    } else if (!context.recordType().open()) {
      names = context.recordType().fields().stream().map(Field::name).toList();
    }
    return new AtomicReference<@Nullable FieldNames>(names.isEmpty() ? null : FieldNames.of(names));
  }

  /** A field that every record has, and that is not among the columns, would fail them all. */
  private void requireColumnsFor(List<Field> fields) {
    FieldNames columns = FieldNames.of(settings.columns());
    List<String> missing =
        fields.stream()
            .filter(field -> !field.optional())
            .map(Field::name)
            .filter(name -> columns.allBoundTo(name).length == 0)
            .toList();
    if (!missing.isEmpty()) {
      WeirException failure =
          Errors.SCHEMA_MISMATCH
              .because("the output has no column for this field")
              .with(ErrorField.SETTING, "columns")
              .with(ErrorField.REMEDY, CsvRowEncoder.LIST_ALL_FIELDS);
      // If no name matches, the supposed header may be a record, so the name is kept private.
      throw missing.size() == fields.size()
          ? failure.withinKey(missing.getFirst())
          : failure.within(missing.getFirst());
    }
  }
}
