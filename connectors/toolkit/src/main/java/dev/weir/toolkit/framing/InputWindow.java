package dev.weir.toolkit.framing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A framer's buffer: the bytes of an input that have been read and not yet consumed. Index 0 is the
 * first of them. Only the methods that throw {@link IOException} read, and so may block.
 */
public final class InputWindow {
  private static final int INITIAL_SIZE = 64 << 10;
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** Null once the input has ended. */
  private @Nullable InputStream in;

  private byte[] bytes;
  private int start;
  private int end;
  private long offset;

  private boolean marked;
  private boolean paused;
  private boolean starved;

  public InputWindow(InputStream in) {
    this.in = in;
    this.bytes = new byte[INITIAL_SIZE];
  }

  /** Over an input that is all in memory. Its bytes are neither copied nor changed. */
  public InputWindow(ByteBuffer whole) {
    this.bytes = whole.array();
    this.start = whole.arrayOffset() + whole.position();
    this.end = start + whole.remaining();
  }

  /** The number of bytes consumed so far. */
  public long offset() {
    return offset;
  }

  public int size() {
    return end - start;
  }

  /** Reads until there is a byte at this index. Returns false if the input ends first. */
  public boolean has(int index) throws IOException {
    while (index >= size()) {
      if (!fill()) {
        return false;
      }
    }
    return true;
  }

  public byte at(int index) {
    return bytes[start + index];
  }

  /** The length of the UTF-8 byte-order mark at index 0, or 0 if there is none. */
  public int byteOrderMarkLength() throws IOException {
    for (int i = 0; i < BYTE_ORDER_MARK.length; i++) {
      if (!has(i) || at(i) != BYTE_ORDER_MARK[i]) {
        return 0;
      }
    }
    return BYTE_ORDER_MARK.length;
  }

  /** The index of the next {@code wanted}, or else the size. */
  public int find(byte wanted, int from) {
    return ByteSearch.find(wanted, bytes, start + from, end) - start;
  }

  /** The index of the next line feed, carriage return or {@code wanted}, or else the size. */
  public int findBreakOr(byte wanted, int from) {
    return ByteSearch.findBreakOr(wanted, bytes, start + from, end) - start;
  }

  /** Whether an odd number of backslashes comes right before this index. */
  public boolean isEscaped(int index) {
    return ByteSearch.isEscaped(bytes, start, start + index);
  }

  public ByteBuffer copy(int from, int to) {
    return ByteBuffer.wrap(Arrays.copyOfRange(bytes, start + from, start + to));
  }

  public void consume(int count) {
    start += count;
    offset += count;
  }

  /** Keeps the consumed bytes until {@link #rewind}. Call it before consuming any. */
  public void mark() {
    marked = true;
  }

  /** Stops reading until {@link #rewind}: the input seems to end with the buffered bytes. */
  public void pause() {
    paused = true;
  }

  /** Whether a pause has withheld bytes, so that the last record may be incomplete. */
  public boolean isStarved() {
    return starved;
  }

  /** Goes back to the start of the input, and ends the mark and the pause. */
  public void rewind() {
    start -= (int) offset;
    offset = 0;
    marked = false;
    paused = false;
  }

  private boolean fill() throws IOException {
    InputStream open = in;
    if (open == null || paused) {
      starved = open != null;
      return false;
    }
    if (!marked && bytes.length > INITIAL_SIZE && size() < INITIAL_SIZE / 2) {
      // The large record for which the buffer grew has been consumed.
      moveTo(new byte[INITIAL_SIZE]);
    } else if (end == bytes.length) {
      int larger = bytes.length + bytes.length / 2;
      if (marked) {
        bytes = Arrays.copyOf(bytes, larger);
      } else {
        moveTo(size() > bytes.length / 2 ? new byte[larger] : bytes);
      }
    }
    int count = open.read(bytes, end, bytes.length - end);
    if (count < 0) {
      in = null;
      return false;
    }
    end += count;
    return true;
  }

  private void moveTo(byte[] target) {
    System.arraycopy(bytes, start, target, 0, size());
    bytes = target;
    end -= start;
    start = 0;
  }
}
