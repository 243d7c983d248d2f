package dev.weir.grpc;

import dev.weir.api.type.Row;
import dev.weir.fuzz.Oracle;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/** The messages between two pipelines. What is read is the same once written and read again. */
public final class WireTargets {
  private WireTargets() {}

  public static void batch(byte[] input, Oracle oracle) throws IOException {
    BatchMessage batch = oracle.attempt(() -> BatchMessage.parse(input), Oracle.PROTOCOL);
    RecordReader reader = new RecordReader();
    for (BatchMessage.EncodedRecord record :
        batch == null ? List.<BatchMessage.EncodedRecord>of() : batch.records()) {
      Row row = oracle.attempt(() -> reader.read(record.value()), Oracle.RECORD);
      if (row != null) {
        MessageBuffer out = new MessageBuffer(16);
        new RecordWriter(out).struct(row, 0);
        Oracle.requireSame(reader.read(ByteBuffer.wrap(out.toByteArray())), row);
        Oracle.requireStorable(row);
      }
    }
  }

  public static void receipt(byte[] input, Oracle oracle) throws IOException {
    ReceiptMessage receipt = oracle.attempt(() -> ReceiptMessage.parse(input), Oracle.PROTOCOL);
    if (receipt != null) {
      Oracle.requireSame(ReceiptMessage.parse(receipt.encode()), receipt);
    }
  }
}
