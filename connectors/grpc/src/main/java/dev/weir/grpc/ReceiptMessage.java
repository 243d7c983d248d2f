package dev.weir.grpc;

import com.google.protobuf.CodedInputStream;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.request.Answer;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The message {@code Receipt}, which is the reply to a batch that has arrived.
 *
 * @param failure why the batch is not delivered, or null
 * @param received how many records the receiver has processed
 * @param items the records that went to the receiver's error handling, by index
 */
record ReceiptMessage(@Nullable Failure failure, int received, Map<Integer, Failure> items) {
  static final ReceiptMessage EMPTY = new ReceiptMessage(null, 0, Map.of());

  private static final int MAX_EXPLAINED_ITEMS = 100;

  private static final int FAILURE = (1 << 3) | Wire.SIZED;
  private static final int RECEIVED = (2 << 3) | Wire.VARINT;
  private static final int ITEM = (3 << 3) | Wire.SIZED;
  private static final int ITEM_INDEX = (1 << 3) | Wire.VARINT;
  private static final int ITEM_FAILURE = (2 << 3) | Wire.SIZED;

  /** {@code status} is the payload projection of {@code code}. The explanation may be empty. */
  record Failure(String status, String code, String explanation) {
    private static final int STATUS = (1 << 3) | Wire.SIZED;
    private static final int CODE = (2 << 3) | Wire.SIZED;
    private static final int EXPLANATION = (3 << 3) | Wire.SIZED;

    static Failure of(WeirException cause, boolean explained) {
      return new Failure(
          cause.descriptor().projection().grpcPayload(),
          cause.code(),
          explained ? cause.explain(ErrorField.Visibility.PUBLIC) : "");
    }

    private void write(int tag, MessageBuffer out) {
      int start = out.begin(tag);
      out.text(STATUS, status);
      out.text(CODE, code);
      out.text(EXPLANATION, explanation);
      out.end(start);
    }

    private static Failure parse(byte[] message) throws IOException {
      CodedInputStream in = CodedInputStream.newInstance(message);
      String status = "";
      String code = "";
      String explanation = "";
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        switch (tag) {
          case STATUS -> status = in.readString();
          case CODE -> code = in.readString();
          case EXPLANATION -> explanation = in.readString();
          default -> in.skipField(tag);
        }
      }
      return new Failure(status, code, explanation);
    }
  }

  static ReceiptMessage of(WeirException cause) {
    return new ReceiptMessage(Failure.of(cause, true), 0, Map.of());
  }

  /** A record that fans out can fail several times, and is listed with its first failure. */
  static ReceiptMessage of(Answer answer) {
    Map<Integer, Failure> items = new LinkedHashMap<>();
    for (Answer.Failure failed : answer.failures()) {
      boolean explained = items.size() < MAX_EXPLAINED_ITEMS;
      items.computeIfAbsent(
          failed.index(),
          _ ->
              Failure.of(
                  failed.cause().withoutCause().with(ErrorField.STAGE, failed.stage()), explained));
    }
    return new ReceiptMessage(null, answer.payloads(), items);
  }

  byte[] encode() {
    MessageBuffer out = new MessageBuffer(32);
    if (failure != null) {
      failure.write(FAILURE, out);
    }
    out.unsigned(RECEIVED, received);
    items.forEach(
        (index, cause) -> {
          int start = out.begin(ITEM);
          out.unsigned(ITEM_INDEX, index);
          cause.write(ITEM_FAILURE, out);
          out.end(start);
        });
    return out.toByteArray();
  }

  static ReceiptMessage parse(byte[] message) {
    CodedInputStream in = CodedInputStream.newInstance(message);
    Failure failure = null;
    int received = 0;
    Map<Integer, Failure> items = new LinkedHashMap<>();
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        switch (tag) {
          case FAILURE -> failure = Failure.parse(in.readByteArray());
          case RECEIVED -> received = in.readUInt32();
          case ITEM -> parseItem(in.readByteArray(), items);
          default -> in.skipField(tag);
        }
      }
    } catch (IOException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, "the reply is no receipt");
    }
    return new ReceiptMessage(failure, received, items);
  }

  private static void parseItem(byte[] message, Map<Integer, Failure> items) throws IOException {
    CodedInputStream in = CodedInputStream.newInstance(message);
    int index = 0;
    byte[] failure = {};
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case ITEM_INDEX -> index = in.readUInt32();
        case ITEM_FAILURE -> failure = in.readByteArray();
        default -> in.skipField(tag);
      }
    }
    items.put(index, Failure.parse(failure));
  }
}
