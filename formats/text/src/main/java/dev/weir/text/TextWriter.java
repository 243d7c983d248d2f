package dev.weir.text;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.format.ValueText;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.source.Encodings;
import dev.weir.api.type.Row;

/** Writes the only field of each row. What would not be read back the same is a record error. */
record TextWriter() implements RowFormat {
  @Override
  public Layout openStream(SinkContext context) {
    return out ->
        row -> {
          String text = textOf(row);
          if (text.indexOf('\n') >= 0 || text.endsWith("\r")) {
            throw Errors.VALUE_INVALID
                .because("the text has a line break, so it would be several records")
                .with(ErrorField.REMEDY, "Replace the line breaks in a step, or write JSON or CSV.")
                .withinKey(row.names().asList().getFirst());
          }
          out.write(Encodings.encode(text));
          out.write('\n');
        };
  }

  @Override
  public Encoding openMessages(String topic, SinkContext context) {
    return out -> row -> out.write(Encodings.encode(textOf(row)));
  }

  @Override
  public String fileExtension() {
    return "txt";
  }

  private static String textOf(Row row) {
    if (row.size() > 1) {
      throw Errors.FIELD_UNKNOWN
          .because("a line of text holds one field, and the record has " + row.size())
          .with(ErrorField.REMEDY, "Select one field in a step, or write JSON or CSV.");
    }
    Object value = row.isEmpty() ? null : row.valueAt(0);
    if (value == null) {
      throw Errors.FIELD_MISSING.because("the record has no value to write as a line");
    }
    return ValueText.of(value);
  }
}
