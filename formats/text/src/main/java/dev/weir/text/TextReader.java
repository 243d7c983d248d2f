package dev.weir.text;

import static java.util.Objects.requireNonNull;

import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.format.Tape;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Reads each payload as one text. It is its own cursor. */
final class TextReader implements FormatReader<TextReader> {
  private static final InputSchema<TextReader> SCHEMA =
      new InputSchema<>(
          new Read.Fields<>(
              List.of(
                  new Read.Member<>(
                      Text.FIELD,
                      new Read.OfText<>(
                          new Read.OfObject<>(Type.TEXT, TextReader::text, _ -> {}),
                          TextReader::slice)))),
          Map.of());

  private final TextSettings settings;
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  TextReader(TextSettings settings) {
    this.settings = settings;
  }

  @Override
  public List<InputSchema<TextReader>> expectedSchemas() {
    return List.of(SCHEMA);
  }

  @Override
  public InputSchema<TextReader> begin(Payload payload) {
    bytes = requireNonNull(payload.value());
    if (bytes.remaining() > settings.maxRecordSize()) {
      throw LineFraming.tooLarge(settings.maxRecordSize());
    }
    // A payload with a line number comes from the framer, which has converted it to UTF-8.
    if (payload.line() == 0) {
      bytes = Encodings.markedToUtf8(bytes, settings.encoding());
    }
    return SCHEMA;
  }

  @Override
  public TextReader cursor() {
    return this;
  }

  private String text() {
    return Encodings.decode(bytes);
  }

  private long slice(Tape tape) {
    int start = bytes.arrayOffset() + bytes.position();
    if (!Encodings.isUtf8(bytes.array(), start, bytes.remaining())) {
      throw Tape.fallback();
    }
    return tape.slice(bytes.array(), start, bytes.remaining());
  }
}
