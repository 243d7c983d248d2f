package dev.weir.replay.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.IsoTimes;
import dev.weir.engine.errors.ErrorRows;
import dev.weir.replay.ErrorFilter;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/**
 * The fields of a stored error record that the index needs. They are read without parsing the
 * payload.
 *
 * @param mayShareId true for a first failure that an earlier version of Weir stored. That version
 *     made ids from positions alone, so an older record with this id may be of another payload.
 */
record IndexedFields(
    String id,
    String payloadId,
    String pipeline,
    long timeNanos,
    Kind kind,
    boolean hasOriginal,
    boolean mayShareId) {
  private static final JsonFactory JSON =
      JsonFactory.builder().recyclerPool(JsonRecyclerPools.threadLocalPool()).build();
  private static final Key REPLAYS = new Key("replays");
  private static final Key ORIGINAL = new Key("original");

  /** The last key of a record, which earlier versions did not write. */
  private static final Key JAVA_CHAIN = new Key("java_chain");

  private static final int LAST_KEY_BYTES = 32;

  /** The fields that filters test. {@code field} is empty if the record names none. */
  record Kind(String stage, String code, String field, String pipelineHash) {
    boolean matches(ErrorFilter filter) {
      return matches(filter.stage(), stage)
          && matches(filter.code(), code)
          && matches(filter.field(), field)
          && matches(filter.pipelineHash(), pipelineHash);
    }

    private static boolean matches(@Nullable String wanted, String value) {
      return wanted == null || wanted.equals(value);
    }
  }

  /**
   * Finds a JSON key by a byte search, without parsing what precedes it. Quotes inside strings are
   * escaped, and only Weir's own keys come earlier, so the first match is the right one.
   */
  private static final class Key {
    private final byte[] text;

    /** Horspool's table: how far the search may move on when it sees each byte. */
    private final byte[] skips = new byte[256];

    Key(String name) {
      text = ('"' + name + "\":").getBytes(US_ASCII);
      Arrays.fill(skips, (byte) text.length);
      for (int i = 0; i < text.length - 1; i++) {
        skips[text[i]] = (byte) (text.length - 1 - i);
      }
    }

    /** The first byte of its value, or 0 if the key is not there. */
    byte valueIn(byte[] json, int from, int to) {
      int last = text.length - 1;
      for (int at = from + last; at < to; at += skips[json[at] & 0xFF]) {
        if (json[at] == ':' && Arrays.equals(json, at - last, at + 1, text, 0, text.length)) {
          int value = at + 1;
          while (value < to && Character.isWhitespace(json[value])) {
            value++;
          }
          return value < to ? json[value] : 0;
        }
      }
      return 0;
    }
  }

  static IndexedFields parse(ByteBuffer json) {
    int start = json.arrayOffset() + json.position();
    try (JsonParser parser =
        JSON.createParser(ObjectReadContext.empty(), json.array(), start, json.remaining())) {
      parser.nextToken();
      return parse(parser, json.array(), start, start + json.remaining());
    } catch (JacksonException | DateTimeException | ArithmeticException e) {
      throw notARecord().with(ErrorField.DETAIL, e.getClass().getName());
    }
  }

  /** The indexed fields are written before {@code position}, so parsing stops there. */
  private static IndexedFields parse(JsonParser parser, byte[] json, int start, int end) {
    String id = null, payloadId = null, pipeline = null, hash = null, time = null;
    String stage = null, code = null, field = "";
    for (String name; (name = parser.nextName()) != null && !name.equals("position"); ) {
      boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
      switch (name) {
        case "format_version" -> ErrorRows.requireVersion(parser.getLongValue());
        case "id" -> id = parser.getString();
        case "payload_id" -> payloadId = parser.getString();
        case "pipeline" -> pipeline = parser.getString();
        case "pipeline_hash" -> hash = parser.getString();
        case "time" -> time = parser.getString();
        case "stage" -> stage = parser.getString();
        case "code" -> code = parser.getString();
        case "field" -> field = isNull ? "" : parser.getString();
        default -> parser.skipChildren();
      }
    }
    int rest = start + (int) parser.currentLocation().getByteOffset();
    boolean hasOriginal = ORIGINAL.valueIn(json, rest, end) == '{';
    boolean mayShareId =
        JAVA_CHAIN.valueIn(json, Math.max(rest, end - LAST_KEY_BYTES), end) == 0
            && REPLAYS.valueIn(json, rest, end) == '0';
    Kind kind = new Kind(required(stage), required(code), field, required(hash));
    return new IndexedFields(
        required(id),
        required(payloadId),
        required(pipeline),
        RecordVersion.nanosOf(IsoTimes.instant(required(time))),
        kind,
        hasOriginal,
        mayShareId);
  }

  private static String required(@Nullable String value) {
    if (value == null) {
      throw notARecord();
    }
    return value;
  }

  private static WeirException notARecord() {
    return Errors.STATE_CORRUPTED.because("the error destination holds what is no error record");
  }
}
