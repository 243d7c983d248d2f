package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;

/** Writes a stream as one JSON array, with an object on each line. A message is just its object. */
record JsonArrayWriter() implements RowFormat, RowFormat.Layout {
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
    return "json";
  }

  @Override
  public Encoder newEncoder(OutputBuffer out) {
    return JsonLinesWriter.encoder(out, "");
  }

  @Override
  public byte[] opening() {
    return "[\n".getBytes(UTF_8);
  }

  @Override
  public byte[] separator() {
    return ",\n".getBytes(UTF_8);
  }

  @Override
  public byte[] closing() {
    return "\n]\n".getBytes(UTF_8);
  }
}
