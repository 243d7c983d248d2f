package dev.weir.replay;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.store.JsonText;
import dev.weir.api.source.Encodings;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON of stored rows, which may be as large and as deep as any record. */
enum StoredJson implements JsonText {
  INSTANCE;

  private static final ThreadLocal<Function<String, Row>> PARSER =
      ThreadLocal.withInitial(Json::storedParser);

  @Override
  public byte[] write(@Nullable Object value) {
    return Json.text(value).getBytes(UTF_8);
  }

  @Override
  public Row parse(byte[] object) {
    return parse(ByteBuffer.wrap(object));
  }

  Row parse(ByteBuffer object) {
    int start = object.arrayOffset() + object.position();
    String text = new String(object.array(), start, object.remaining(), UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !Encodings.isUtf8(object)) {
      throw Errors.STATE_CORRUPTED.because("a stored row is not UTF-8");
    }
    try {
      return PARSER.get().apply(text);
    } catch (WeirException e) {
      throw Errors.STATE_CORRUPTED.causedBy(e).with(ErrorField.REASON, "a stored row is not JSON");
    }
  }
}
