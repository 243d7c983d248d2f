package dev.weir.replay;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.IsoTimes;
import dev.weir.engine.errors.ErrorRows;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.JsonRecyclerPools;

/** What the index needs of a stored error record. Its payload is not parsed. */
record Head(
    String id, String payloadId, String pipeline, long timeNanos, Kind kind, boolean hasOriginal) {
  private static final JsonFactory JSON =
      JsonFactory.builder().recyclerPool(JsonRecyclerPools.threadLocalPool()).build();
  private static final byte[] ORIGINAL = "\"original\":".getBytes(US_ASCII);
  private static final byte[] SKIPS = skipsOf(ORIGINAL);

  /**
   * What many records have in common.
   *
   * @param field empty if there is none
   */
  record Kind(String stage, String code, String field, String pipelineHash) {}

  static Head parse(ByteBuffer json) {
    int start = json.arrayOffset() + json.position();
    try (JsonParser parser =
        JSON.createParser(ObjectReadContext.empty(), json.array(), start, json.remaining())) {
      parser.nextToken();
      return parse(parser, json.array(), start, start + json.remaining());
    } catch (JacksonException | DateTimeException | ArithmeticException e) {
      throw notARecord().with(ErrorField.DETAIL, e.getClass().getName());
    }
  }

  /** The position is written after all that is needed, so parsing ends there. */
  private static Head parse(JsonParser parser, byte[] json, int start, int end) {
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
    int parsed = (int) parser.currentLocation().getByteOffset();
    boolean hasOriginal = hasOriginal(json, start + parsed, end);
    Kind kind = new Kind(given(stage), given(code), field, given(hash));
    return new Head(
        given(id), given(payloadId), given(pipeline), nanosOf(given(time)), kind, hasOriginal);
  }

  /**
   * Finds the key without parsing what is before it. Quotes in text are escaped, and only keys of
   * Weir's own come earlier, so the first match is the right one.
   */
  private static boolean hasOriginal(byte[] json, int from, int to) {
    int last = ORIGINAL.length - 1;
    for (int at = from + last; at < to; at += SKIPS[json[at] & 0xFF]) {
      if (json[at] == ':' && Arrays.equals(json, at - last, at + 1, ORIGINAL, 0, ORIGINAL.length)) {
        int value = at + 1;
        while (value < to && Character.isWhitespace(json[value])) {
          value++;
        }
        return value < to && json[value] == '{';
      }
    }
    return false;
  }

  /** Horspool's table: how far the search may move on when it sees each byte. */
  private static byte[] skipsOf(byte[] wanted) {
    byte[] skips = new byte[256];
    Arrays.fill(skips, (byte) wanted.length);
    for (int i = 0; i < wanted.length - 1; i++) {
      skips[wanted[i]] = (byte) (wanted.length - 1 - i);
    }
    return skips;
  }

  private static long nanosOf(String time) {
    Instant quick = IsoTimes.instantInUtc(time);
    return Version.nanosOf(quick != null ? quick : Instant.parse(time));
  }

  private static String given(@Nullable String value) {
    if (value == null) {
      throw notARecord();
    }
    return value;
  }

  private static WeirException notARecord() {
    return Errors.STATE_CORRUPTED.because("the error destination holds what is no error record");
  }
}
