package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.PartEncoder;
import dev.weir.api.format.RowFormat;
import dev.weir.api.format.RowFormat.Layout;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.ValueJson;
import java.nio.ByteBuffer;

/** Writes an object on each line of a stream. A message is just its object. */
record JsonWriter(boolean isArray) implements RowFormat, RowFormat.Layout, PartEncoder.Factory {
  static final JsonWriter LINES = new JsonWriter(false);
  static final JsonWriter ARRAY = new JsonWriter(true);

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
    return isArray ? "json" : "jsonl";
  }

  @Override
  public Encoder newEncoder(OutputBuffer out) {
    return ValueJson.encoder(out, rowEnding());
  }

  @Override
  public PartEncoder newPartEncoder(OutputBuffer out) {
    return new JsonPartEncoder(out, rowEnding());
  }

  @Override
  public Row decode(ByteBuffer row) {
    return new JsonReader(JsonSettings.WIDEST, true).parse(row);
  }

  private String rowEnding() {
    return isArray ? "" : "\n";
  }

  @Override
  public byte[] opening() {
    return ifArray("[\n");
  }

  @Override
  public byte[] separator() {
    return ifArray(",\n");
  }

  @Override
  public byte[] closing() {
    return ifArray("\n]\n");
  }

  private byte[] ifArray(String text) {
    return (isArray ? text : "").getBytes(UTF_8);
  }
}
