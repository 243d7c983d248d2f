package dev.weir.toolkit.framing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Preamble;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import org.jspecify.annotations.Nullable;

/**
 * Converts input to UTF-8, so that formats handle no other encoding, and UTF-8 to strings and back.
 * Unlike the JDK, it never replaces a bad character silently.
 */
public final class Encodings {
  /** The remedy for bytes that are invalid in the encoding. */
  public static final String REMEDY =
      "Set the format's encoding (Excel's is often windows-1252), or save the input as UTF-8.";

  private static final int BUFFER_SIZE = 8 << 10;
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** This byte never occurs in UTF-8. */
  private static final byte INVALID = (byte) 0xFF;

  private Encodings() {}

  /**
   * The stream as UTF-8. A byte-order mark overrides the given encoding. Invalid bytes become a
   * byte that is invalid in UTF-8, so only the record that contains them fails. This call reads
   * nothing.
   */
  public static InputStream markedToUtf8(InputStream in, Charset unmarked) {
    return new Utf8Stream(in, unmarked);
  }

  /** The same for a message, whose buffer has an array and is left as it is. */
  public static ByteBuffer markedToUtf8(ByteBuffer bytes, Charset unmarked) {
    InputStream in =
        new ByteArrayInputStream(
            bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    try {
      return encodingOf(in, unmarked).equals(UTF_8)
          ? bytes
          : ByteBuffer.wrap(markedToUtf8(in, unmarked).readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException("The bytes are in memory", e);
    }
  }

  /** Like {@link #decode(byte[], int, int)}. The buffer has an array, and is left as it is. */
  public static String decode(ByteBuffer bytes) {
    return decode(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
  }

  /** The text of UTF-8 bytes. Any others are a record error. */
  public static String decode(byte[] bytes, int offset, int length) {
    String text = new String(bytes, offset, length, UTF_8);
    if (text.indexOf('\uFFFD') >= 0 && !isUtf8(bytes, offset, length)) {
      throw Errors.DECODE_FAILED
          .because("the text has bytes that are not of its encoding, which is UTF-8 unless set")
          .with(ErrorField.SETTING, "encoding")
          .with(ErrorField.REMEDY, REMEDY);
    }
    return text;
  }

  /** Whether the bytes are valid UTF-8. It allocates nothing, and is quick for short ASCII. */
  public static boolean isUtf8(byte[] bytes, int start, int length) {
    return isAscii(bytes, start, length) || hasValidSequences(bytes, start, start + length);
  }

  /** The same for a buffer that has an array, and is left as it is. */
  public static boolean isUtf8(ByteBuffer bytes) {
    return isUtf8(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
  }

  /** May also be false for a few bytes of ASCII at the very end of the array. */
  private static boolean isAscii(byte[] bytes, int start, int length) {
    if (length < Long.BYTES) {
      return bytes.length - start >= Long.BYTES
          && (wordAt(bytes, start) & HIGH_BITS & ~(-1L << (length * Byte.SIZE))) == 0;
    }
    int last = start + length - Long.BYTES;
    long bits = wordAt(bytes, start) | wordAt(bytes, last);
    for (int at = start + Long.BYTES; at < last; at += Long.BYTES) {
      bits |= wordAt(bytes, at);
    }
    return (bits & HIGH_BITS) == 0;
  }

  private static boolean hasValidSequences(byte[] bytes, int start, int end) {
    int at = start;
    while (at < end) {
      int lead = bytes[at];
      if (lead >= 0) {
        boolean isAsciiWord = end - at >= Long.BYTES && (wordAt(bytes, at) & HIGH_BITS) == 0;
        at += isAsciiWord ? Long.BYTES : 1;
        continue;
      }
      int length = Integer.numberOfLeadingZeros(~lead << 24);
      if (length < 2 || length > 4 || length > end - at || !isSequence(bytes, at, length)) {
        return false;
      }
      at += length;
    }
    return true;
  }

  /** Whether the bytes are the shortest form of a code point that is not a surrogate. */
  private static boolean isSequence(byte[] bytes, int start, int length) {
    int codePoint = bytes[start] & (0x7F >> length);
    for (int at = start + 1; at < start + length; at++) {
      if ((bytes[at] & 0xC0) != 0x80) {
        return false;
      }
      codePoint = codePoint << 6 | (bytes[at] & 0x3F);
    }
    return switch (length) {
      case 2 -> codePoint >= 0x80;
      case 3 -> codePoint >= 0x800 && !Character.isSurrogate((char) codePoint);
      default -> Character.isSupplementaryCodePoint(codePoint);
    };
  }

  private static long wordAt(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** The text in UTF-8. An unpaired surrogate is a record error. */
  public static byte[] encode(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    // getBytes turns an unpaired surrogate into "?". Counting those is faster than a full check.
    int marks = countQuestionMarks(new String(bytes, ISO_8859_1));
    if (marks > 0 && marks != countQuestionMarks(text)) {
      requireUnicode(text);
    }
    return bytes;
  }

  private static int countQuestionMarks(String text) {
    int count = 0;
    for (int at = text.indexOf('?'); at >= 0; at = text.indexOf('?', at + 1)) {
      count++;
    }
    return count;
  }

  /** Returns the text. An unpaired surrogate is a record error. */
  public static String requireUnicode(String text) {
    if (!isUnicode(text)) {
      throw Errors.VALUE_INVALID
          .because("the text has half of a surrogate pair, which UTF-8 lacks")
          .with(ErrorField.VALUE, text);
    }
    return text;
  }

  /** Whether every surrogate has its partner. */
  public static boolean isUnicode(String text) {
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (Character.isSurrogate(each) && !isPaired(text, i, each)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Prepares a frame from an error record for its format's reader. The framer has already converted
   * it to UTF-8, unless it failed because the encoding was not set at the time.
   */
  public static Framing.Frame restored(
      Framing.Frame stored, Charset encoding, @Nullable Preamble preamble) {
    ByteBuffer bytes =
        isUtf8(stored.bytes()) ? stored.bytes() : markedToUtf8(stored.bytes(), encoding);
    return new Framing.Frame(bytes, stored.offset(), stored.line(), preamble, null);
  }

  /** Peeks at the byte-order mark. It stops reading at the first byte that rules one out. */
  private static Charset encodingOf(InputStream in, Charset unmarked) throws IOException {
    in.mark(3);
    Charset encoding =
        switch (in.read()) {
          case 0xEF -> in.read() == 0xBB && in.read() == 0xBF ? UTF_8 : unmarked;
          case 0xFE -> in.read() == 0xFF ? UTF_16 : unmarked;
          // UTF-32's mark begins like that of UTF-16.
          case 0xFF ->
              in.read() == 0xFE && !unmarked.name().startsWith("UTF-32") ? UTF_16 : unmarked;
          default -> unmarked;
        };
    in.reset();
    return encoding;
  }

  private static boolean isPaired(String text, int index, char surrogate) {
    return Character.isSupplementaryCodePoint(
        Character.isHighSurrogate(surrogate)
            ? text.codePointAt(index)
            : text.codePointBefore(index + 1));
  }

  /** Detects the encoding at the first read, and passes UTF-8 through. */
  private static final class Utf8Stream extends InputStream {
    private final InputStream in;
    private final Charset unmarked;
    private final ByteBuffer input = ByteBuffer.allocate(BUFFER_SIZE).flip();
    private final CharBuffer text = CharBuffer.allocate(BUFFER_SIZE);
    private @Nullable CharsetDecoder detected;
    private ByteBuffer output = ByteBuffer.allocate(0);
    private boolean ended;

    Utf8Stream(InputStream in, Charset unmarked) {
      this.in = new BufferedInputStream(in);
      this.unmarked = unmarked;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (detected == null) {
        detected = encodingOf(in, unmarked).newDecoder();
      }
      if (detected.charset().equals(UTF_8)) {
        return in.read(into, offset, length);
      }
      if (length > 0 && !fill(detected)) {
        return -1;
      }
      int count = Math.min(length, output.remaining());
      output.get(into, offset, count);
      return count;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }

    private boolean fill(CharsetDecoder decoder) throws IOException {
      while (!output.hasRemaining()) {
        CoderResult result = decoder.decode(input, text.clear(), ended);
        if (text.position() > 0) {
          output = UTF_8.encode(text.flip());
        } else if (result.isError()) {
          input.position(input.position() + result.length());
          output = ByteBuffer.wrap(new byte[] {INVALID});
        } else if (ended) {
          return false;
        } else {
          input.compact();
          int count = in.read(input.array(), input.position(), input.remaining());
          ended = count < 0;
          input.position(input.position() + Math.max(count, 0)).flip();
        }
      }
      return true;
    }
  }
}
