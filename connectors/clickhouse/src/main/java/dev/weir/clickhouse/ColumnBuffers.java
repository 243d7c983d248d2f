package dev.weir.clickhouse;

import java.util.Arrays;

/** Creates the buffers of one block builder, and tracks their total size. */
final class ColumnBuffers {
  private ColumnBuffer[] all = {};
  private long estimatedBytes;

  ColumnBuffer create() {
    ColumnBuffer buffer = new ColumnBuffer(bytes -> estimatedBytes += bytes);
    all = Arrays.copyOf(all, all.length + 1);
    all[all.length - 1] = buffer;
    return buffer;
  }

  long sizeBytes() {
    long total = 0;
    for (ColumnBuffer buffer : all) {
      total += buffer.size();
    }
    estimatedBytes = total;
    return total;
  }

  /** The last {@link #sizeBytes()}, plus roughly what has been added since. */
  long estimatedBytes() {
    return estimatedBytes;
  }
}
