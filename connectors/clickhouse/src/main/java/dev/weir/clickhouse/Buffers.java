package dev.weir.clickhouse;

import java.util.Arrays;

/** All the buffers of one block builder, so that their size is known without asking the columns. */
final class Buffers {
  private Buffer[] all = {};

  Buffer create() {
    Buffer buffer = new Buffer();
    all = Arrays.copyOf(all, all.length + 1);
    all[all.length - 1] = buffer;
    return buffer;
  }

  long sizeBytes() {
    long total = 0;
    for (Buffer buffer : all) {
      total += buffer.size();
    }
    return total;
  }
}
