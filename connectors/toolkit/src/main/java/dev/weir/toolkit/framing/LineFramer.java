package dev.weir.toolkit.framing;

import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The framer of {@link LineFraming}. */
final class LineFramer implements Framing.Framer {
  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  /** What a line may have besides its record: a byte-order mark and a carriage return. */
  private static final int DECORATION_BYTES = 4;

  private static final int BLOCK_BYTES = 64 << 10;
  private static final long LOW_BITS = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final InputStream in;
  private final int maxRecordSize;
  private final int wholeLimit;
  private final boolean skipsBlankLines;

  private byte[] buffer = new byte[BLOCK_BYTES];
  private int start;
  private int end;

  /** The place of {@code buffer[start]} in the stream. */
  private long offset;

  private final long resumeOffset;
  private long line = 1;
  private boolean ended;

  LineFramer(InputStream in, long resumeOffset, int maxRecordSize, boolean skipsBlankLines) {
    this.skipsBlankLines = skipsBlankLines;
    this.in = in;
    this.resumeOffset = resumeOffset;
    this.maxRecordSize = maxRecordSize;
    this.wholeLimit = LineFraming.wholeLimit(maxRecordSize);
  }

  @Override
  public @Nullable Frame next() throws IOException {
    while (start < end || fill()) {
      Frame frame = nextLine();
      if (frame != null) {
        return frame;
      }
    }
    return null;
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public int bufferedByte() {
    return start < end ? buffer[start] & 0xFF : -1;
  }

  /** Consumes one line, and returns null if it is passed over. */
  private @Nullable Frame nextLine() throws IOException {
    int length = lengthToLineFeed(0);
    while (start + length == end && length <= wholeLimit + DECORATION_BYTES && fill()) {
      length = lengthToLineFeed(length);
    }
    Frame frame = offset < resumeOffset ? null : frameOf(start, start + length);
    consume(length);
    while (start == end && fill()) {
      consume(lengthToLineFeed(0));
    }
    if (start < end) {
      consume(1);
      line++;
    }
    if (buffer.length > maxRecordSize + BLOCK_BYTES) {
      shrink();
    }
    return frame;
  }

  private @Nullable Frame frameOf(int from, int to) {
    int mark = BYTE_ORDER_MARK.length;
    if (to - from >= mark && Arrays.equals(buffer, from, from + mark, BYTE_ORDER_MARK, 0, mark)) {
      from += mark;
    }
    if (to > from && buffer[to - 1] == '\r') {
      to--;
    }
    if (to - from > wholeLimit) {
      return new Frame(
          copy(from, from + maxRecordSize), offset, line, null, LineFraming.cutOff(maxRecordSize));
    }
    return skipsBlankLines && isBlank(from, to)
        ? null
        : new Frame(copy(from, to), offset, line, null, null);
  }

  private ByteBuffer copy(int from, int to) {
    return ByteBuffer.wrap(Arrays.copyOfRange(buffer, from, to));
  }

  private boolean isBlank(int from, int to) {
    for (int i = from; i < to; i++) {
      if (buffer[i] != ' ' && buffer[i] != '\t' && buffer[i] != '\r') {
        return false;
      }
    }
    return true;
  }

  /** The bytes before the next line feed, or all that are buffered if there is none. */
  private int lengthToLineFeed(int alreadySearched) {
    int i = start + alreadySearched;
    for (; i <= end - Long.BYTES; i += Long.BYTES) {
      // Line feeds become zero bytes, and the lowest of those is the first to borrow.
      long word = (long) WORDS.get(buffer, i) ^ ('\n' * LOW_BITS);
      long zeros = (word - LOW_BITS) & ~word & (LOW_BITS << 7);
      if (zeros != 0) {
        return i + Long.numberOfTrailingZeros(zeros) / Byte.SIZE - start;
      }
    }
    while (i < end && buffer[i] != '\n') {
      i++;
    }
    return i - start;
  }

  private void consume(int bytes) {
    start += bytes;
    offset += bytes;
  }

  /** Reads more, keeping what is not yet consumed. Returns false at the end of the stream. */
  private boolean fill() throws IOException {
    if (ended) {
      return false;
    }
    if (end == buffer.length) {
      makeRoom();
    }
    int count = in.read(buffer, end, Math.min(buffer.length - end, BLOCK_BYTES));
    ended = count < 0;
    end += Math.max(count, 0);
    return !ended;
  }

  /** Lets go of the room that an oversized line took. At most one block is left to consume. */
  private void shrink() {
    byte[] rest = new byte[BLOCK_BYTES];
    System.arraycopy(buffer, start, rest, 0, end - start);
    buffer = rest;
    end -= start;
    start = 0;
  }

  private void makeRoom() {
    if (start == 0) {
      buffer = Arrays.copyOf(buffer, Math.min(2 * end, wholeLimit + DECORATION_BYTES + 1));
    } else {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    }
  }
}
