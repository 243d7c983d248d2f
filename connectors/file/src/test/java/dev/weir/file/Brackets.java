package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.Errors;
import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import java.util.List;
import java.util.stream.Stream;

/** A format with every part of a layout: two batches are {@code [(1,2),(3)]}. */
final class Brackets implements RowFormat, RowFormat.Layout {
  static List<Row> rows(Object... values) {
    return Stream.of(values).map(value -> Row.of("n", value)).toList();
  }

  @Override
  public Layout openStream(SinkContext context) {
    return this;
  }

  @Override
  public Encoding openMessages(String topic, SinkContext context) {
    return this;
  }

  @Override
  public String fileExtension() {
    return "list";
  }

  @Override
  public Encoder newEncoder(OutputBuffer out) {
    return row -> {
      out.write(row.get("n").toString().getBytes(UTF_8));
      if (row.get("n").equals("bad")) {
        throw Errors.VALUE_INVALID.because("it is bad");
      }
    };
  }

  @Override
  public byte[] opening() {
    return new byte[] {'['};
  }

  @Override
  public byte[] separator() {
    return new byte[] {','};
  }

  @Override
  public byte[] block(byte[] rows, int count) {
    return ("(" + new String(rows, UTF_8) + ")").getBytes(UTF_8);
  }

  @Override
  public byte[] closing() {
    return new byte[] {']'};
  }
}
