package dev.weir.grpc;

import dev.weir.api.sink.Block;
import dev.weir.api.type.Row;

/**
 * Rows as the {@code records} fields of a {@code Batch}.
 *
 * @param starts where each row starts, and then where the last one ends
 */
record WireBlock(byte[] bytes, int[] starts) implements Block {
  @Override
  public int rowCount() {
    return starts.length - 1;
  }

  @Override
  public long sizeBytes() {
    return bytes.length + (long) Integer.BYTES * starts.length;
  }

  @Override
  public Row row(int index) {
    byte[] batch = slice(new int[] {index}).toBatch("");
    return new RecordReader().read(BatchMessage.parse(batch).records().getFirst().value());
  }

  @Override
  public WireBlock slice(int[] rows) {
    MessageBuffer out = new MessageBuffer(0);
    int[] ends = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      out.append(bytes, starts[rows[i]], starts[rows[i] + 1]);
      ends[i + 1] = out.size();
    }
    return new WireBlock(out.toByteArray(), ends);
  }

  byte[] toBatch(String token) {
    return BatchMessage.encode(token, bytes);
  }
}
