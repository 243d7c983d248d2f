package dev.weir.csv;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The part of an input that has been read and not yet consumed. Indexes count from its first byte.
 * Until {@link #rewind} it also keeps what has been consumed.
 */
final class Window {
  private static final int USUAL_SIZE = 64 << 10;

  private @Nullable InputStream in;
  private byte[] bytes;
  private int start;
  private int end;
  private long offset;
  private boolean keepsConsumed = true;
  private boolean mayWait = true;
  private boolean ranDry;

  Window(InputStream in) {
    this.in = in;
    this.bytes = new byte[USUAL_SIZE];
  }

  /** Over an input that is all in memory. Its bytes are not changed. */
  Window(ByteBuffer whole) {
    this.bytes = whole.array();
    this.start = whole.arrayOffset() + whole.position();
    this.end = start + whole.remaining();
  }

  /** The bytes of the input that have been consumed. */
  long offset() {
    return offset;
  }

  int size() {
    return end - start;
  }

  /** Reads until there is a byte at this index, or the input ends. */
  boolean has(int index) throws IOException {
    while (index >= size()) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  byte at(int index) {
    return bytes[start + index];
  }

  /** The index of the next line break or {@code wanted}, or else the size. Reads nothing. */
  int findBreakOr(byte wanted, int from) {
    return ByteSearch.findBreakOr(wanted, bytes, start + from, end) - start;
  }

  boolean isEscaped(int index) {
    return Backslashes.escape(bytes, start, start + index);
  }

  ByteBuffer copy(int length) {
    return ByteBuffer.wrap(Arrays.copyOfRange(bytes, start, start + length));
  }

  void consume(int count) {
    start += count;
    offset += count;
  }

  boolean mayWait() {
    return mayWait;
  }

  /** Until {@link #rewind}, the input seems to end with the bytes that have been read. */
  void stopWaiting() {
    mayWait = false;
  }

  /** Whether it has seemed to end so, which leaves the last record unfinished. */
  boolean ranDry() {
    return ranDry;
  }

  /** Goes back to the start of the input, which can be done once. */
  void rewind() {
    start -= (int) offset;
    offset = 0;
    keepsConsumed = false;
    mayWait = true;
  }

  private boolean fill() throws IOException {
    InputStream open = in;
    if (open == null || !mayWait) {
      ranDry = open != null;
      return false;
    }
    if (!keepsConsumed && bytes.length > USUAL_SIZE && size() < USUAL_SIZE / 2) {
      // The large record that it has grown for is gone.
      bytes = Arrays.copyOfRange(bytes, start, start + USUAL_SIZE);
      end -= start;
      start = 0;
    } else if (end == bytes.length) {
      makeRoom();
    }
    int count = open.read(bytes, end, bytes.length - end);
    if (count < 0) {
      in = null;
      return false;
    }
    end += count;
    return true;
  }

  private void makeRoom() {
    if (keepsConsumed || size() > bytes.length / 2) {
      bytes = Arrays.copyOf(bytes, bytes.length + bytes.length / 2);
    }
    if (!keepsConsumed) {
      System.arraycopy(bytes, start, bytes, 0, size());
      end -= start;
      start = 0;
    }
  }
}
