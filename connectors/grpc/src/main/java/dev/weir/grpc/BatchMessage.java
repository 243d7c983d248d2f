package dev.weir.grpc;

import com.google.protobuf.CodedInputStream;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.request.RequestPayload;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The message {@code Batch}. Parsing only finds each record's bytes; the workers decode them. */
record BatchMessage(String token, List<EncodedRecord> records) {
  static final int VERSION = 1;
  static final int MAX_RECORDS = 100_000;
  static final int RECORD = (3 << 3) | Wire.SIZED;

  private static final int VERSION_TAG = (1 << 3) | Wire.VARINT;
  private static final int TOKEN = (2 << 3) | Wire.SIZED;
  private static final int MAX_TOKEN_LENGTH = 256;

  /** One record's part of the message. */
  static final class EncodedRecord extends RequestPayload {
    private final ByteBuffer value;

    private EncodedRecord(ByteBuffer value) {
      this.value = value;
    }

    @Override
    public ByteBuffer value() {
      return value;
    }
  }

  /** {@code records} holds encoded protobuf fields, including their tags. */
  static byte[] encode(String token, byte[] records) {
    MessageBuffer header = new MessageBuffer(128);
    header.unsigned(VERSION_TAG, VERSION);
    header.text(TOKEN, token);
    byte[] message = Arrays.copyOf(header.toByteArray(), header.size() + records.length);
    System.arraycopy(records, 0, message, header.size(), records.length);
    return message;
  }

  static BatchMessage parse(byte[] message) {
    CodedInputStream in = CodedInputStream.newInstance(message);
    int version = 0;
    String token = "";
    List<EncodedRecord> records = new ArrayList<>();
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        switch (tag) {
          case VERSION_TAG -> version = in.readUInt32();
          case TOKEN -> token = in.readStringRequireUtf8();
          case RECORD -> addRecord(message, in, records);
          default -> in.skipField(tag);
        }
      }
    } catch (IOException e) {
      throw Errors.BODY_INVALID.causedBy(e).with(ErrorField.REASON, "it is not valid protobuf");
    }
    if (version != VERSION) {
      throw Errors.VERSION_UNSUPPORTED.because(
          "the batch has version " + version + ", and the receiver takes " + VERSION);
    }
    if (token.length() > MAX_TOKEN_LENGTH) {
      throw Errors.BODY_INVALID.because("the token is over " + MAX_TOKEN_LENGTH + " characters");
    }
    return new BatchMessage(token, records);
  }

  private static void addRecord(byte[] message, CodedInputStream in, List<EncodedRecord> records)
      throws IOException {
    if (records.size() == MAX_RECORDS) {
      throw Errors.REQUEST_TOO_LARGE.because("a batch may have " + MAX_RECORDS + " records");
    }
    int length = in.readRawVarint32();
    int start = in.getTotalBytesRead();
    in.skipRawBytes(length);
    records.add(new EncodedRecord(ByteBuffer.wrap(message, start, length)));
  }
}
