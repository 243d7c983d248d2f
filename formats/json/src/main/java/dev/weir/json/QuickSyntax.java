package dev.weir.json;

import dev.weir.api.format.Tape;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The white space, punctuation and literals of the quick parsers.
 *
 * <p>Those parsers report no errors: they throw {@link Tape#fallback()} for invalid or unusual
 * input, which Jackson then parses. Their methods take a position, and return the one after what
 * they have read. They may read past the end of a truncated record, which {@link #requireEnd}
 * detects, and they read zeros past the end of the array.
 */
final class QuickSyntax {
  static final long ONES = 0x0101010101010101L;
  static final long HIGH_BITS = 0x8080808080808080L;

  private static final long TRUE = 0x65757274L;
  private static final long FALSE = 0x65736C6166L;
  private static final long NULL = 0x6C6C756EL;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private QuickSyntax() {}

  static void require(boolean holds) {
    if (!holds) {
      throw Tape.fallback();
    }
  }

  static int byteAt(byte[] bytes, int at) {
    // The JIT folds both tests and its own check of the index into one comparison.
    return at >= 0 && at < bytes.length ? bytes[at] : 0;
  }

  /** Eight bytes, of which the first is the lowest. */
  static long wordAt(byte[] bytes, int at) {
    return at < bytes.length - 7 ? (long) WORDS.get(bytes, at) : lastBytes(bytes, at);
  }

  private static long lastBytes(byte[] bytes, int at) {
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = word << Byte.SIZE | (bytes[i] & 0xFF);
    }
    return word;
  }

  /** The mask of a word's first bytes. The count may be below 0 or above 8. */
  static long firstBytes(int count) {
    return count >= Long.BYTES ? -1 : ~(-1L << (Math.max(count, 0) * Byte.SIZE));
  }

  static int skipSpace(byte[] bytes, int at) {
    return byteAt(bytes, at) > ' ' ? at : endOfSpace(bytes, at);
  }

  private static int endOfSpace(byte[] bytes, int from) {
    int at = from;
    while (BracketTracker.isSpace(byteAt(bytes, at))) {
      at++;
    }
    return at;
  }

  /** The position of the brace that opens the record. */
  static int startOf(ByteBuffer record) {
    int at = skipSpace(record.array(), record.arrayOffset() + record.position());
    require(byteAt(record.array(), at) == '{');
    return at;
  }

  /** Checks that the record's object ends within the record, and that only white space follows. */
  static void requireEnd(ByteBuffer record, int end) {
    int limit = record.arrayOffset() + record.limit();
    require(end == limit || (end < limit && endOfSpace(record.array(), end) >= limit));
  }

  /**
   * Reads the bracket that opens an object or an array.
   *
   * @return the position of its first item, or else the complement of the position after its end
   */
  static int firstItem(byte[] bytes, int opening, char closing) {
    int at = skipSpace(bytes, opening + 1);
    return byteAt(bytes, at) == closing ? ~(at + 1) : at;
  }

  /** Reads what follows an item, and returns as {@link #firstItem} does. */
  static int nextItem(byte[] bytes, int from, char closing) {
    int at = skipSpace(bytes, from);
    int next = byteAt(bytes, at);
    if (next == ',') {
      return skipSpace(bytes, at + 1);
    }
    require(next == closing);
    return ~(at + 1);
  }

  static int colon(byte[] bytes, int from) {
    int at = skipSpace(bytes, from);
    require(byteAt(bytes, at) == ':');
    return at + 1;
  }

  /** Reads {@code true}, {@code false} or {@code null}. */
  static int literal(byte[] bytes, int at) {
    long word = wordAt(bytes, at);
    if ((int) word == NULL || (int) word == TRUE) {
      return at + 4;
    }
    require((word & firstBytes(5)) == FALSE);
    return at + 5;
  }
}
