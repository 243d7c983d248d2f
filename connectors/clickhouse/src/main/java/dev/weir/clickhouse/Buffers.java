package dev.weir.clickhouse;

import java.util.Arrays;

/** All the buffers of one block builder, so that their size is known without asking the columns. */
final class Buffers {
  private Buffer[] all = {};
  private long estimatedBytes;

  Buffer create() {
    Buffer buffer = new Buffer(bytes -> estimatedBytes += bytes);
    all = Arrays.copyOf(all, all.length + 1);
    all[all.length - 1] = buffer;
    return buffer;
  }

  long sizeBytes() {
    long total = 0;
    for (Buffer buffer : all) {
      total += buffer.size();
    }
    estimatedBytes = total;
    return total;
  }

  /** The last {@link #sizeBytes()}, and about what has been added since. */
  long estimatedBytes() {
    return estimatedBytes;
  }
}
