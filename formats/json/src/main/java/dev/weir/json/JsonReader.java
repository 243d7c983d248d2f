package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** Reads each payload as exactly one JSON object. It is its own cursor. */
final class JsonReader implements FormatReader<JsonReader> {
  private static final InputSchema<JsonReader> SCHEMA =
      new InputSchema<>(
          new Read.OfObject<>(Type.ANY, JsonReader::readRecord, JsonReader::readRecord), Map.of());

  private static final char BYTE_ORDER_MARK = 0xFEFF;

  private final JsonFactory factory;
  private final int maxRecordSize;
  private final ValueReader values;

  // Jackson's own decoding lets overlong and out-of-range sequences through.
  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private final CharBuffer reusedText = CharBuffer.allocate(32 << 10);
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  JsonReader(JsonSettings settings) {
    this.maxRecordSize = settings.maxRecordSize();
    this.values = new ValueReader(settings.maxDepth());
    this.factory =
        JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(1_000)
                    .maxNameLength(50_000)
                    .build())
            .build();
  }

  @Override
  public List<InputSchema<JsonReader>> expectedSchemas() {
    return List.of(SCHEMA);
  }

  @Override
  public InputSchema<JsonReader> begin(Payload payload) {
    bytes = requireNonNull(payload.value());
    return SCHEMA;
  }

  @Override
  public JsonReader cursor() {
    return this;
  }

  /** Trailing content is refused with the record, so that no stage sees a part of a bad payload. */
  @Override
  public void end() {}

  Row parse(String object) {
    bytes = ByteBuffer.wrap(object.getBytes(UTF_8));
    return readRecord();
  }

  private Row readRecord() {
    if (bytes.remaining() > maxRecordSize) {
      throw Faults.tooLarge(maxRecordSize);
    }
    try {
      return parse(decodeText());
    } catch (WeirException fault) {
      throw hasZeroByte() ? Faults.zeroBytes() : fault;
    }
  }

  private CharBuffer decodeText() {
    int size = bytes.remaining();
    CharBuffer text =
        size <= reusedText.capacity() ? reusedText.clear() : CharBuffer.allocate(size);
    if (utf8.reset().decode(bytes.duplicate(), text, true).isError()) {
      throw Faults.notUtf8();
    }
    text.flip();
    return text.hasRemaining() && text.get(0) == BYTE_ORDER_MARK ? text.position(1) : text;
  }

  private Row parse(CharBuffer text) {
    try (JsonParser parser =
        factory.createParser(
            ObjectReadContext.empty(), text.array(), text.position(), text.remaining())) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT) {
        throw Faults.notAnObject(first);
      }
      Row record = values.readRecord(parser);
      if (!isAtEnd(parser)) {
        throw Faults.trailingContent(text.toString());
      }
      return record;
    } catch (JacksonException e) {
      throw Faults.malformed(e, text.toString());
    }
  }

  private static boolean isAtEnd(JsonParser parser) {
    try {
      return parser.nextToken() == null;
    } catch (JacksonException _) {
      return false;
    }
  }

  private boolean hasZeroByte() {
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      if (bytes.get(i) == 0) {
        return true;
      }
    }
    return false;
  }
}
