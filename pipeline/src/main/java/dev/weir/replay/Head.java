package dev.weir.replay;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.binding.conversion.IsoTimes;
import dev.weir.engine.errors.ErrorRows;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** What the index needs of a stored error record. Its payload is not parsed. */
record Head(
    String id, String payloadId, String pipeline, long timeNanos, Kind kind, boolean hasOriginal) {
  private static final JsonFactory JSON = new JsonFactory();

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
      return parse(parser);
    } catch (JacksonException | DateTimeParseException | ArithmeticException e) {
      throw notARecord().with(ErrorField.DETAIL, e.getClass().getName());
    }
  }

  /** The original is written after all that is needed, so parsing ends there. */
  private static Head parse(JsonParser parser) {
    String id = null, payloadId = null, pipeline = null, hash = null, time = null;
    String stage = null, code = null, field = "";
    boolean hasOriginal = false;
    for (String name; (name = parser.nextName()) != null; ) {
      boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
      if (name.equals("original")) {
        hasOriginal = !isNull;
        break;
      }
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
    Kind kind = new Kind(given(stage), given(code), field, given(hash));
    return new Head(
        given(id), given(payloadId), given(pipeline), nanosOf(given(time)), kind, hasOriginal);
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
