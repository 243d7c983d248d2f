package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.toolkit.disk.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The lines that end in a line feed. The JDK's readers also return an unterminated one. */
final class WholeLines extends Spliterators.AbstractSpliterator<String> {
  private final Path file;
  private final InputStream in;
  private final byte[] buffer = new byte[64 << 10];
  private int position;
  private int end;

  private WholeLines(Path file, InputStream in) {
    super(Long.MAX_VALUE, ORDERED | NONNULL);
    this.file = file;
    this.in = in;
  }

  static Stream<String> of(Path file) {
    try {
      InputStream in = Files.newInputStream(file);
      return StreamSupport.stream(new WholeLines(file, in), false).onClose(() -> Disk.release(in));
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }

  @Override
  public boolean tryAdvance(Consumer<? super String> action) {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    while (position < end || fill()) {
      int start = position;
      while (position < end && buffer[position] != '\n') {
        position++;
      }
      line.write(buffer, start, position - start);
      if (position < end) {
        position++;
        action.accept(line.toString(UTF_8));
        return true;
      }
    }
    return false;
  }

  private boolean fill() {
    try {
      position = 0;
      end = in.read(buffer);
      return end > 0;
    } catch (IOException e) {
      throw Disk.readFailure(file, e);
    }
  }
}
