package dev.weir.engine.errors;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import java.util.List;

/**
 * The format of error files: JSON Lines, which also takes a line that an {@link ErrorLineEncoder}
 * has encoded already.
 */
public final class ErrorLines implements RowFormat, RowFormat.Layout {
  private static final String LINE = "weir.encoded_line";
  private static final FieldNames ENCODED = FieldNames.of(List.of(LINE));

  /** True if the table takes the rows of {@link #rowOf}. */
  public static boolean isFormatOf(Table<?> table) {
    return table instanceof EncodedTable encoded && encoded.encoding() instanceof ErrorLines;
  }

  /** A row that is written as exactly these bytes. */
  public static Row rowOf(byte[] line) {
    return Row.wrap(ENCODED, new Object[] {line});
  }

  @Override
  public Encoder newEncoder(OutputBuffer out) {
    Encoder json = ValueJson.encoder(out, "\n");
    return row -> {
      if (row.get(LINE) instanceof byte[] line) {
        out.write(line);
      } else {
        json.encode(row);
      }
    };
  }

  @Override
  public Layout openStream(SinkContext context) {
    return this;
  }

  @Override
  public Encoding openMessages(String topic, SinkContext context) {
    return out -> ValueJson.encoder(out, "");
  }

  @Override
  public String fileExtension() {
    return "jsonl";
  }
}
