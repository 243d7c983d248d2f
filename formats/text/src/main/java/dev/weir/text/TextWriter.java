package dev.weir.text;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.text.ValueText;

/** Writes the only field of each row. A value that would not read back is a record error. */
record TextWriter() implements RowFormat {
  @Override
  public Layout openStream(SinkContext context) {
    requireOneField(context);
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
    requireOneField(context);
    return out -> row -> out.write(Encodings.encode(textOf(row)));
  }

  @Override
  public String fileExtension() {
    return "txt";
  }

  private static void requireOneField(SinkContext context) {
    long count = context.recordType().fields().stream().filter(field -> !field.optional()).count();
    requireOneField(count, Errors.SCHEMA_MISMATCH);
  }

  private static void requireOneField(long count, ErrorDescriptor otherwise) {
    if (count > 1) {
      throw otherwise
          .because("a line of text holds one field, and the record has " + count)
          .with(ErrorField.REMEDY, "Select one field in a step, or write JSON or CSV.");
    }
  }

  private static String textOf(Row row) {
    requireOneField(row.size(), Errors.FIELD_UNKNOWN);
    Object value = row.isEmpty() ? null : row.valueAt(0);
    if (value == null) {
      throw Errors.FIELD_MISSING.because("the record has no value to write as a line");
    }
    return ValueText.of(value);
  }
}
