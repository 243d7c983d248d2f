package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.format.Tape;
import dev.weir.api.format.TapeLayout;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Payload;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.InputWindow;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;

/** Reads each payload as one JSON object, or as an array of them. It is its own cursor. */
final class JsonReader implements FormatReader<JsonReader> {
  private static final InputSchema<JsonReader> SCHEMA =
      new InputSchema<>(
          new Read.Schemaless<>(
              new Read.OfObject<>(Type.ANY, JsonReader::readRecord, JsonReader::readRecord),
              JsonReader::onTape),
          Map.of());

  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int MAX_DIGITS = 1_000;
  private static final int MAX_KEY_LENGTH = 50_000;

  private final JsonFactory factory;
  private final int maxRecordSize;
  private final int maxDepth;
  private final Charset encoding;
  private final RowParser quick = new RowParser(new KeyTree(null));
  private final TokenReader values;
  private final Deque<Framing.Frame> elements = new ArrayDeque<>();

  private ByteBuffer bytes = ByteBuffer.allocate(0);

  JsonReader(JsonSettings settings) {
    this(settings, false);
  }

  /** With {@code isStored}, Weir wrote the input, so keys and numbers have no limits. */
  JsonReader(JsonSettings settings, boolean isStored) {
    this.maxRecordSize = settings.maxRecordSize();
    this.maxDepth = settings.maxDepth();
    this.encoding = settings.encoding();
    this.values = new TokenReader(settings.maxDepth(), isStored);
    this.factory =
        JsonFactory.builder()
            // Jackson bounds its table of names by their count, not by their size.
            .disable(TokenStreamFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(isStored ? Integer.MAX_VALUE : MAX_DIGITS)
                    .maxNameLength(isStored ? Integer.MAX_VALUE : MAX_KEY_LENGTH)
                    .build())
            .build();
  }

  @Override
  public List<InputSchema<JsonReader>> expectedSchemas() {
    return List.of(SCHEMA);
  }

  @Override
  public InputSchema<JsonReader> begin(Payload payload) {
    elements.clear();
    bytes = requireNonNull(payload.value());
    if (payload.preamble() == null && !encoding.equals(UTF_8)) {
      bytes = Encodings.markedToUtf8(bytes, encoding);
    }
    if (startsArrayOfObjects()) {
      splitArray();
    }
    return SCHEMA;
  }

  @Override
  public boolean nextRecord() {
    if (elements.isEmpty()) {
      return false;
    }
    bytes = elements.removeFirst().bytes();
    return true;
  }

  private boolean startsArrayOfObjects() {
    int wanted = '[';
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      if (bytes.get(i) == '{') {
        return wanted == '{';
      }
      if (bytes.get(i) == wanted) {
        wanted = '{';
      } else if (!BracketTracker.isSpace(bytes.get(i))) {
        return false;
      }
    }
    return false;
  }

  /** Splits the whole array first, so that a truncated one gives one error and no records. */
  private void splitArray() {
    if (bytes.remaining() > maxRecordSize) {
      throw LineFraming.tooLarge(maxRecordSize);
    }
    ElementFramer framer = new ElementFramer(new InputWindow(bytes), 0, maxRecordSize);
    try {
      for (Framing.Frame element = framer.next(); element != null; element = framer.next()) {
        elements.add(element);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("The bytes are in memory", e);
    }
    if (lastNonSpace() != ']') {
      throw JsonFailures.unclosedArray();
    }
    nextRecord();
  }

  private int lastNonSpace() {
    int last = bytes.limit() - 1;
    while (BracketTracker.isSpace(bytes.get(last))) {
      last--;
    }
    return bytes.get(last);
  }

  @Override
  public JsonReader cursor() {
    return this;
  }

  Row parse(String object) {
    return parse(ByteBuffer.wrap(object.getBytes(UTF_8)));
  }

  Row parse(ByteBuffer object) {
    if (object.remaining() > maxRecordSize) {
      throw LineFraming.tooLarge(maxRecordSize);
    }
    Row record = quick.parse(object, maxDepth);
    return record != null ? record : readWithJackson(object);
  }

  private Row readRecord() {
    return parse(bytes);
  }

  private static Consumer<JsonReader> onTape(Tape tape, TapeLayout layout) {
    TapeParser parser = new TapeParser(tape, layout);
    return reader -> {
      QuickSyntax.require(reader.bytes.remaining() <= reader.maxRecordSize);
      parser.parse(reader.bytes, reader.maxDepth);
    };
  }

  Row readWithJackson(ByteBuffer object) {
    try {
      // Jackson's own decoding lets overlong and out-of-range sequences through.
      String text = Encodings.decode(object);
      return parseWithJackson(text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text);
    } catch (WeirException fault) {
      boolean hasZeroByte =
          IntStream.range(object.position(), object.limit()).anyMatch(i -> object.get(i) == 0);
      throw hasZeroByte ? JsonFailures.zeroBytes() : fault;
    }
  }

  private Row parseWithJackson(String text) {
    try (JsonParser parser = factory.createParser(ObjectReadContext.empty(), text)) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT) {
        throw JsonFailures.notAnObject(first);
      }
      Row record = values.readRecord(parser);
      // Checked here rather than in end(), so that no stage sees a part of a bad payload.
      if (!isAtEnd(parser)) {
        throw JsonFailures.trailingContent(text);
      }
      return record;
    } catch (JacksonException e) {
      throw JsonFailures.malformed(e, text);
    }
  }

  private static boolean isAtEnd(JsonParser parser) {
    try {
      return parser.nextToken() == null;
    } catch (JacksonException _) {
      return false;
    }
  }
}
