package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.RowFormat;
import dev.weir.api.format.RowFormat.Layout;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.text.ValueJson;

/** Writes an object on each line of a stream. A message is just its object. */
enum JsonWriter implements RowFormat, RowFormat.Layout {
  LINES("jsonl", "\n", "", "", ""),
  ARRAY("json", "", "[\n", ",\n", "\n]\n");

  private final String fileExtension;
  private final String ending;
  private final String opening;
  private final String separator;
  private final String closing;

  JsonWriter(
      String fileExtension, String ending, String opening, String separator, String closing) {
    this.fileExtension = fileExtension;
    this.ending = ending;
    this.opening = opening;
    this.separator = separator;
    this.closing = closing;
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
    return fileExtension;
  }

  @Override
  public Encoder newEncoder(OutputBuffer out) {
    return ValueJson.encoder(out, ending);
  }

  @Override
  public byte[] opening() {
    return opening.getBytes(UTF_8);
  }

  @Override
  public byte[] separator() {
    return separator.getBytes(UTF_8);
  }

  @Override
  public byte[] closing() {
    return closing.getBytes(UTF_8);
  }
}
