package dev.weir.json;

import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Collects the bytes of one record, up to {@link LineFraming#wholeLimit}. */
final class RecordBytes {
  private final int maxRecordSize;
  private final int wholeLimit;
  private byte[] bytes = new byte[256];
  private int size;
  private boolean isCutOff;

  RecordBytes(int maxRecordSize) {
    this.maxRecordSize = maxRecordSize;
    this.wholeLimit = LineFraming.wholeLimit(maxRecordSize);
  }

  void add(int next) {
    isCutOff |= size == wholeLimit;
    if (!isCutOff) {
      if (size == bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.min(2 * size, wholeLimit));
      }
      bytes[size++] = (byte) next;
    }
  }

  void add(ByteBuffer more) {
    for (int i = more.position(); i < more.limit(); i++) {
      add(more.get(i));
    }
  }

  /** Notes that some of the bytes were discarded. */
  void cutOff() {
    isCutOff = true;
  }

  boolean isCutOff() {
    return isCutOff;
  }

  Frame toFrame(long offset, long line) {
    byte[] kept = Arrays.copyOf(bytes, isCutOff ? Math.min(size, maxRecordSize) : size);
    return new Frame(
        ByteBuffer.wrap(kept),
        offset,
        line,
        null,
        isCutOff ? LineFraming.cutOff(maxRecordSize) : null);
  }
}
