package dev.weir.avro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Tape;
import dev.weir.api.source.Payload;
import dev.weir.toolkit.framing.Encodings;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A position in one payload of Avro's binary encoding. The payload is a slice of a larger array,
 * and nothing outside it is ever loaded.
 *
 * <p>Each hot method handles the usual case in a few instructions and leaves the rest to a method
 * of its own, so that the JIT can inline it at every field. It stores the position once, after all
 * its branches, so that the next read takes it from a register.
 */
final class AvroCursor {
  /** The limit on a payload's values that take no bytes, which its length does not bound. */
  static final int MAX_EMPTY_VALUES = 65_536;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** A byte with none of these bits set is a whole varint that is not negative. */
  private static final int NOT_SMALL = 0x81;

  private static final int MAX_SHORT_LENGTH = 15;

  /** At twice a string's length and the next index: the bits that are 0 in a short ASCII one. */
  private static final long[] NOT_SHORT_ASCII = notShortAscii();

  private final long maxMemory;
  private byte[] bytes = {};
  private int position;
  private int limit;
  private long itemsLeft;
  private long emptyValuesLeft;
  private long memoryLeft;

  private byte[] payloadBytes = bytes;
  private int payloadPosition;
  private int payloadLimit;

  /** Without a memory limit: for skipping values, and for checking defaults. */
  AvroCursor() {
    this(Long.MAX_VALUE);
  }

  /** {@code maxMemory} is the most bytes that a decoded value may take. */
  AvroCursor(long maxMemory) {
    this.maxMemory = maxMemory;
    this.memoryLeft = maxMemory;
  }

  void reset(Payload payload) {
    reset(requireNonNull(payload.value()));
  }

  void reset(ByteBuffer value) {
    bytes = value.array();
    position = value.arrayOffset() + value.position();
    limit = value.arrayOffset() + value.limit();
    resetLimits();
  }

  /** Resets the limits for another value, which starts at the current position. */
  void resetLimits() {
    itemsLeft = remaining();
    emptyValuesLeft = MAX_EMPTY_VALUES;
    memoryLeft = maxMemory;
  }

  /** Reads from {@code encoded} until {@link #leaveDefaults}. Calls do not nest. */
  void enterDefaults(byte[] encoded) {
    chargeMemory(encoded.length);
    payloadBytes = bytes;
    payloadPosition = position;
    payloadLimit = limit;
    bytes = encoded;
    position = 0;
    limit = encoded.length;
    itemsLeft += encoded.length;
  }

  void leaveDefaults() {
    bytes = payloadBytes;
    position = payloadPosition;
    limit = payloadLimit;
  }

  void requireEnd() {
    if (position != limit) {
      throw malformed("the payload goes on after its value");
    }
  }

  int position() {
    return position;
  }

  int remaining() {
    return limit - position;
  }

  /** Skips {@code length} bytes, and returns where they start. */
  int take(int length) {
    int start = position;
    if (length > limit - start) {
      throw truncated();
    }
    position = start + length;
    return start;
  }

  byte readByte() {
    return bytes[take(1)];
  }

  boolean readBoolean() {
    byte value = readByte();
    if ((value & ~1) != 0) {
      throw malformed("a boolean is neither 0 nor 1");
    }
    return value != 0;
  }

  /** Four bytes, least significant first. */
  int readFixedInt() {
    return (int) INTS.get(bytes, take(Integer.BYTES));
  }

  /** Eight bytes, least significant first. */
  long readFixedLong() {
    return wordAt(take(Long.BYTES));
  }

  double readFloat() {
    return Float.intBitsToFloat(readFixedInt());
  }

  double readDouble() {
    return Double.longBitsToDouble(readFixedLong());
  }

  long readInt() {
    long value = readVarint(5);
    if (value != (int) value) {
      throw malformed("an int is out of range");
    }
    return value;
  }

  long readLong() {
    return readVarint(10);
  }

  /**
   * Varints of one or two bytes take a branch each, which the processor predicts. The lengths of
   * longer ones vary too much for that, so they are decoded from one word without branches.
   */
  private long readVarint(int maxBytes) {
    int at = position;
    long word = limit - at < Long.BYTES ? -1 : wordAt(at);
    long zigzag;
    if ((word & 0x80) == 0) {
      zigzag = word & 0x7F;
      at += 1;
    } else if ((word & 0x8000) == 0) {
      zigzag = (word & 0x7F) | ((word >>> 1) & 0x3F80);
      at += 2;
    } else {
      long lastBytes = ~word & 0x8080808080808080L;
      int lastIndex = Long.numberOfTrailingZeros(lastBytes) >>> 3;
      if (lastIndex < Math.min(maxBytes, Long.BYTES)) {
        zigzag = joinSevenBitGroups(word & (lastBytes ^ (lastBytes - 1)));
        at += lastIndex + 1;
      } else {
        zigzag = readVarintByBytes(maxBytes);
        at = position;
      }
    }
    position = at;
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  private static long joinSevenBitGroups(long word) {
    long pairs = (word & 0x007F007F007F007FL) | ((word >>> 1) & 0x3F803F803F803F80L);
    long quads = (pairs & 0x00003FFF00003FFFL) | ((pairs >>> 2) & 0x0FFFC0000FFFC000L);
    return (quads & 0x0FFFFFFFL) | ((quads >>> 32) << 28);
  }

  private long readVarintByBytes(int maxBytes) {
    long value = 0;
    for (int shift = 0; shift < 7 * maxBytes; shift += 7) {
      byte next = readByte();
      value |= (next & 0x7FL) << shift;
      if (next >= 0 && (shift < 63 || next <= 1)) {
        return value;
      }
    }
    throw malformed("a variable-length integer is too long");
  }

  /** The varint of 0 to 63 at this position, or else -1. */
  private int smallAt(int at) {
    return at < limit && (bytes[at] & NOT_SMALL) == 0 ? bytes[at] >> 1 : -1;
  }

  int readBranch(int count) {
    return readIndex(count, "a union's index is out of range");
  }

  int readSymbol(int count) {
    return readIndex(count, "an enum's index is out of range");
  }

  private int readIndex(int count, String outOfRange) {
    int at = position;
    long index = smallAt(at++);
    if (index < 0) {
      index = readInt();
      at = position;
    }
    position = at;
    if (index < 0 || index >= count) {
      throw malformed(outOfRange);
    }
    return (int) index;
  }

  /** Reads the length of a string or bytes, and checks that the payload has that many left. */
  int readLength() {
    int at = position;
    long length = smallAt(at++);
    if (length < 0) {
      length = readLong();
      at = position;
    }
    position = at;
    if (length < 0 || length > remaining()) {
      throw malformed("a length is negative, or goes past the end of the payload");
    }
    return (int) length;
  }

  /**
   * Reads the item count of a block whose items take at least a byte each. A count below 64 needs
   * no check.
   */
  int readCount() {
    int at = position;
    int count = smallAt(at++);
    if (count < 0) {
      count = readLargeCount();
      at = position;
    }
    position = at;
    return count;
  }

  private int readLargeCount() {
    long count = readUncheckedCount();
    // Each item takes a byte, so the counts of all nested blocks together must fit the payload.
    if (count > Math.min(remaining(), itemsLeft)) {
      throw malformed("an array or map counts more items than the payload can hold");
    }
    itemsLeft -= count;
    return (int) count;
  }

  /** Reads the count of a block whose items take no bytes. */
  int readCountOfEmpty() {
    long count = readUncheckedCount();
    spendEmptyValues(count);
    return (int) count;
  }

  /** Reads a block's count, which is not negative but is not checked against the payload's size. */
  long readUncheckedCount() {
    long count = readLong();
    if (count >= 0) {
      return count;
    }
    readLength(); // A negative count is followed by the block's size in bytes.
    return count == Long.MIN_VALUE ? Long.MAX_VALUE : -count;
  }

  void spendEmptyValues(long count) {
    if (count > emptyValuesLeft) {
      throw malformed("more than " + MAX_EMPTY_VALUES + " values take no bytes");
    }
    emptyValuesLeft -= count;
  }

  /** Charges values that are about to be allocated against max_record_memory. */
  void chargeMemory(long size) {
    memoryLeft -= size;
    if (memoryLeft < 0) {
      throw tooLarge();
    }
  }

  /** As {@link #chargeMemory(long)}, for a block's items. Returns their count. */
  int chargeMemory(int count, long sizeOfEach) {
    if (count > 0) {
      chargeMemory(count * sizeOfEach);
    }
    return count;
  }

  private WeirException tooLarge() {
    return malformed("once decoded, the record would take over " + maxMemory + " bytes of memory")
        .with(ErrorField.REMEDY, "Raise the format's max_record_memory, and the heap with it.");
  }

  void skipBytes() {
    take(readLength());
  }

  byte[] readFixed(int length) {
    return copyAt(take(length), length);
  }

  String readString() {
    int length = readLength();
    return textAt(take(length), length);
  }

  long readSlice(Tape tape) {
    int start = position + 1;
    int length = shortAsciiAt(start - 1);
    if (length < 0) {
      length = readLength();
      start = position;
      requireUtf8(start, length);
    }
    position = start + length;
    return tape.slice(bytes, start, length);
  }

  /** The length of the string at this position if it is short and ASCII, or else -1. */
  private int shortAsciiAt(int at) {
    if (limit - at < 2 * Long.BYTES) {
      return -1;
    }
    long first = wordAt(at);
    int twice = (int) first & 2 * MAX_SHORT_LENGTH;
    long second = wordAt(at + Long.BYTES);
    return ((first & NOT_SHORT_ASCII[twice]) | (second & NOT_SHORT_ASCII[twice + 1])) == 0
        ? twice >> 1
        : -1;
  }

  private static long[] notShortAscii() {
    long[] masks = new long[2 * (MAX_SHORT_LENGTH + 1)];
    for (int twice = 0; twice < masks.length; twice += 2) {
      masks[twice] = 0xFF & ~(2 * MAX_SHORT_LENGTH);
      for (int i = 1; i <= twice / 2; i++) {
        masks[twice + i / Long.BYTES] |= 0x80L << (i % Long.BYTES * Byte.SIZE);
      }
    }
    return masks;
  }

  // The methods below look at bytes that the caller knows to lie within the payload.

  long wordAt(int at) {
    return (long) LONGS.get(bytes, at);
  }

  /** Up to eight bytes as a word, least significant first, filled with zeros. */
  long partialWordAt(int at, int length) {
    if (length > 0 && limit - at >= Long.BYTES) {
      return wordAt(at) & (-1L >>> (Long.SIZE - length * Byte.SIZE));
    }
    long word = 0;
    for (int i = length - 1; i >= 0; i--) {
      word = (word << Byte.SIZE) | (bytes[at + i] & 0xFF);
    }
    return word;
  }

  byte[] copyAt(int at, int length) {
    return Arrays.copyOfRange(bytes, at, at + length);
  }

  boolean matchesAt(int at, byte[] expected) {
    return Arrays.equals(bytes, at, at + expected.length, expected, 0, expected.length);
  }

  String textAt(int at, int length) {
    String text = new String(bytes, at, length, UTF_8);
    // The constructor is fast, but replaces invalid bytes by U+FFFD. Only such text is validated.
    if (text.indexOf(0xFFFD) >= 0) {
      requireUtf8(at, length);
    }
    return text;
  }

  private void requireUtf8(int at, int length) {
    if (!Encodings.isUtf8(bytes, at, length)) {
      throw malformed("a string is not valid UTF-8");
    }
  }

  private static WeirException truncated() {
    return malformed("the payload ends before its value does");
  }

  static WeirException malformed(String reason) {
    return Errors.DECODE_FAILED.because(reason);
  }
}
