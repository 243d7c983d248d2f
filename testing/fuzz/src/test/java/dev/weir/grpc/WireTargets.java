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
    Batch batch = oracle.attempt(() -> Batch.parse(input), Oracle.PROTOCOL);
    RecordReader reader = new RecordReader();
    for (Batch.Slice record : batch == null ? List.<Batch.Slice>of() : batch.records()) {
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
    Receipt receipt = oracle.attempt(() -> Receipt.parse(input), Oracle.PROTOCOL);
    if (receipt != null) {
      Oracle.requireSame(Receipt.parse(receipt.encode()), receipt);
    }
  }
}
