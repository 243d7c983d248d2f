package dev.weir.toolkit.framing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Framing.Frame;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class LineFramerTest {
  /** Each frame as {@code line@offset:text}, from a stream that gives few bytes at a time. */
  private static List<String> frames(String text, int limit, int bytesPerRead) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    InputStream in =
        new ByteArrayInputStream(bytes) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            return super.read(into, offset, Math.min(length, bytesPerRead));
          }
        };
    var framer = new LineFraming(limit, true).open(in, 0);
    List<String> frames = new ArrayList<>();
    for (Frame frame = framer.next(); frame != null; frame = framer.next()) {
      String content =
          frame.defect() == null ? UTF_8.decode(frame.bytes()).toString() : "too large";
      frames.add(frame.line() + "@" + frame.offset() + ":" + content);
    }
    assertThat(framer.offset()).isEqualTo(bytes.length);
    return frames;
  }

  @Test
  void byteOrderMarksCarriageReturnsAndBlankLinesAreNotContent() throws IOException {
    assertThat(frames("\uFEFFab\r\n\r\n \t\ncd\n\uFEFF\nef", 2, 1))
        .containsExactly("1@0:ab", "4@12:cd", "6@19:ef");
  }

  @Test
  void aLineOverTheLimitIsWholeUpToWhatAnErrorRecordKeeps() throws IOException {
    int most = LineFraming.wholeLimit(1_000);
    String line = "x".repeat(most);

    assertThat(frames("a\n" + line + "\n" + line + "y\nb", 1_000, 50_000))
        .containsExactly(
            "1@0:a", "2@2:" + line, "3@" + (most + 3) + ":too large", "4@" + (2 * most + 5) + ":b");
  }

  @Test
  @Tag("bounded-memory")
  void aLineLargerThanTheHeapIsOneDefect() throws IOException {
    long length = (1L << 30) + (1 << 20);
    InputStream in =
        new InputStream() {
          private long left = length;

          @Override
          public int read() {
            throw new UnsupportedOperationException();
          }

          @Override
          public int read(byte[] into, int offset, int wanted) {
            int count = (int) Math.min(wanted, left);
            Arrays.fill(into, offset, offset + count, (byte) 'x');
            left -= count;
            return count == 0 ? -1 : count;
          }
        };
    var framer = new LineFraming(1_000, true).open(in, 0);

    Frame frame = framer.next();

    assertThat(frame.defect()).hasMessageContaining("max_record_size");
    assertThat(frame.bytes().remaining()).isEqualTo(1_000);
    assertThat(framer.offset()).isEqualTo(length);
    assertThat(framer.next()).isNull();
  }

  @Property(seed = "1", tries = 300)
  void framesAreTheLinesHoweverTheBytesArrive(
      @ForAll @Chars({'a', 'b', 'c', '\n'}) String text,
      @ForAll @IntRange(min = 1, max = 6) int limit,
      @ForAll @IntRange(min = 1, max = 9) int bytesPerRead)
      throws IOException {
    List<String> expected = new ArrayList<>();
    int offset = 0;
    int number = 1;
    for (String line : text.split("\n", -1)) {
      if (!line.isEmpty()) {
        expected.add(number + "@" + offset + ":" + line);
      }
      offset += line.length() + 1;
      number++;
    }

    assertThat(frames(text, limit, bytesPerRead)).isEqualTo(expected);
  }
}
