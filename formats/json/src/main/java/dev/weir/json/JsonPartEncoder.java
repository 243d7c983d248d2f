package dev.weir.json;

import static dev.weir.json.QuickSyntax.HIGH_BITS;
import static dev.weir.json.QuickSyntax.firstBytes;
import static dev.weir.json.QuickSyntax.wordAt;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.format.PartEncoder;
import dev.weir.toolkit.text.ValueJson;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes the usual texts and numbers itself, and leaves all other values to {@link ValueJson}. */
final class JsonPartEncoder implements PartEncoder {
  private static final int MAX_SCALE = 20;

  private final OutputBuffer out;
  private final byte[] ending;
  private final Consumer<@Nullable Object> plain;

  /** Has room for a sign, a zero and a point too. */
  private final byte[] number = new byte[MAX_SCALE + 3];

  private boolean followsValue;

  /** {@code ending} follows each row. */
  JsonPartEncoder(OutputBuffer out, String ending) {
    this.out = out;
    this.ending = ending.getBytes(UTF_8);
    this.plain = ValueJson.writer(out);
  }

  @Override
  public void beginRow() {
    followsValue = false;
    beginStruct();
  }

  @Override
  public void endRow() {
    endStruct();
    out.write(ending);
  }

  @Override
  public void beginStruct() {
    begin('{');
  }

  @Override
  public void endStruct() {
    end('}');
  }

  @Override
  public void beginList() {
    begin('[');
  }

  @Override
  public void endList() {
    end(']');
  }

  private void begin(char bracket) {
    separate();
    out.write(bracket);
    followsValue = false;
  }

  private void end(char bracket) {
    out.write(bracket);
    followsValue = true;
  }

  private void separate() {
    if (followsValue) {
      out.write(',');
    }
    followsValue = true;
  }

  @Override
  public Runnable nameWriter(String name) {
    byte[] quoted = ValueJson.bytes(name);
    byte[] written = Arrays.copyOf(quoted, quoted.length + 1);
    written[quoted.length] = ':';
    return () -> {
      separate();
      out.write(written);
      followsValue = false;
    };
  }

  @Override
  public void writeName(byte[] utf8, int start, int length) {
    writeText(utf8, start, length);
    out.write(':');
    followsValue = false;
  }

  @Override
  public void writeText(byte[] utf8, int start, int length) {
    if (needsEscapes(utf8, start, length)) {
      writePlain(new String(utf8, start, length, UTF_8));
      return;
    }
    separate();
    out.write('"');
    out.write(utf8, start, length);
    out.write('"');
  }

  private static boolean needsEscapes(byte[] utf8, int start, int length) {
    int last = length & -Long.BYTES;
    long marks = marksOfEscapes(wordAt(utf8, start + last)) & firstBytes(length - last);
    for (int i = 0; i < last; i += Long.BYTES) {
      marks |= marksOfEscapes(wordAt(utf8, start + i));
    }
    return marks != 0;
  }

  /** A character of four bytes is escaped too, as a surrogate pair. */
  private static long marksOfEscapes(long word) {
    long pairs = word & (word << 1);
    return QuickStrings.specialBytes(word) | (pairs & (pairs << 2) & HIGH_BITS);
  }

  @Override
  public void writeNumber(long digits, int scale) {
    if (scale > MAX_SCALE || digits == Long.MIN_VALUE) {
      writePlain(BigDecimal.valueOf(digits, scale));
      return;
    }
    int at = number.length;
    long rest = Math.abs(digits);
    for (int place = 0; rest > 0 || place <= scale; place++, rest /= 10) {
      if (place == scale && scale > 0) {
        number[--at] = '.';
      }
      number[--at] = (byte) ('0' + rest % 10);
    }
    if (digits < 0) {
      number[--at] = '-';
    }
    separate();
    out.write(number, at, number.length - at);
  }

  @Override
  public void writePlain(@Nullable Object value) {
    separate();
    plain.accept(value);
  }
}
