package dev.weir.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.jimfs.Configuration;
import com.google.common.jimfs.Jimfs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Ways to hand bytes to the code under test. */
public final class Inputs {
  /** In memory, so that no path in an input leads to a real file. */
  private static final Path FOLDER = Jimfs.newFileSystem(Configuration.unix()).getPath("/work");

  private Inputs() {}

  public static Path file(String name, byte[] content) throws IOException {
    return Files.write(FOLDER.resolve(name), content);
  }

  /** The texts of the first lines, and then of the rest. Those that are missing are empty. */
  public static String[] lines(byte[] input, int count) {
    String[] parts = Arrays.copyOf(new String(input, UTF_8).split("\n", count), count);
    Arrays.setAll(parts, i -> Objects.requireNonNullElse(parts[i], ""));
    return parts;
  }

  /** The bytes after the first lines. */
  public static byte[] after(byte[] input, int lines) {
    String[] parts = new String(input, ISO_8859_1).split("\n", lines + 1);
    return parts.length > lines ? parts[lines].getBytes(ISO_8859_1) : new byte[0];
  }

  /** The option that the first byte names: the digit 0 is the first. */
  public static <T> T choice(byte[] input, List<T> options) {
    return options.get(input.length == 0 ? 0 : Math.floorMod(input[0] - '0', options.size()));
  }

  /** A stream that gives at most three bytes at a time, as a pipe or a growing file may. */
  public static InputStream trickle(byte[] bytes) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, Math.min(length, 1 + pos % 3));
      }

      @Override
      public synchronized int available() {
        return 0;
      }
    };
  }
}
