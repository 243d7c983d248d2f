package dev.weir.replay.store;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.toolkit.store.JsonText;
import java.nio.ByteBuffer;
import java.util.function.Function;

/** The JSON of stored rows, which may be as large and as deep as any record. */
enum StoredJson implements JsonText {
  INSTANCE;

  private static final int MAX_SHARED_BYTES = 1 << 20;
  private static final ThreadLocal<Function<ByteBuffer, Row>> PARSER =
      ThreadLocal.withInitial(Json::storedBytesParser);

  @Override
  public Row parse(byte[] object) {
    return parse(ByteBuffer.wrap(object));
  }

  Row parse(ByteBuffer object) {
    // A parser keeps its buffers, so a large row gets one of its own.
    Function<ByteBuffer, Row> parser =
        object.remaining() > MAX_SHARED_BYTES ? Json.storedBytesParser() : PARSER.get();
    try {
      return parser.apply(object);
    } catch (WeirException e) {
      throw Errors.STATE_CORRUPTED.causedBy(e).with(ErrorField.REASON, "a stored row is not JSON");
    }
  }
}
