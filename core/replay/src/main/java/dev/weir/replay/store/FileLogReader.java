package dev.weir.replay.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.file.FileSink;
import dev.weir.toolkit.store.RowLog;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Reads the complete lines of a sink's files, and resumes each file where the last read ended. It
 * uses {@code java.io}, because an interrupt would close an NIO channel.
 */
final class FileLogReader implements RowLog.Reader {
  private static final int SCAN_BYTES = 256 << 10;
  private static final int LINE_BYTES = 2 << 10;

  private final FileSink sink;
  private final List<Segment> segments = new ArrayList<>();
  private final Map<Path, Segment> byPath = new HashMap<>();

  private static final class Segment {
    final int number;
    final Path file;
    long visitedBytes;

    Segment(int number, Path file) {
      this.number = number;
      this.file = file;
    }

    /** A file that is gone has the length 0. */
    long length() {
      return file.toFile().length();
    }

    /** True if the file has changed other than by appending, as when a user has repaired a line. */
    boolean isRewritten() {
      long length = length();
      if (length <= visitedBytes || visitedBytes == 0) {
        return length < visitedBytes;
      }
      try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
        in.seek(visitedBytes - 1);
        return in.read() != '\n';
      } catch (IOException _) {
        // Reading the file from its start will report the failure.
        return true;
      }
    }
  }

  private interface LineVisitor {
    /** Returns false to stop reading. */
    boolean visit(long position, ByteBuffer line);
  }

  FileLogReader(FileSink sink) {
    this.sink = sink;
  }

  @Override
  public boolean readNew(RowLog.Visitor visitor) {
    if (segments.stream().anyMatch(Segment::isRewritten)) {
      return false;
    }
    for (Path file : sink.files()) {
      Segment segment = byPath.computeIfAbsent(file, _ -> new Segment(segments.size(), file));
      if (segment.number == segments.size()) {
        segments.add(segment);
      }
      if (segment.length() > segment.visitedBytes) {
        readNew(segment, visitor);
      }
    }
    return true;
  }

  private void readNew(Segment segment, RowLog.Visitor visitor) {
    lines(
        segment.file,
        segment.visitedBytes,
        SCAN_BYTES,
        (position, line) -> {
          long end = position + line.remaining() + 1;
          // An editor may have added an empty line.
          if (line.hasRemaining()) {
            visitor.visit(segment.number, position, line);
          }
          segment.visitedBytes = end;
          return true;
        });
  }

  @Override
  public void rewind() {
    segments.forEach(segment -> segment.visitedBytes = 0);
  }

  @Override
  public @Nullable Row read(int segment, long position) {
    List<Row> found = new ArrayList<>();
    lines(
        segments.get(segment).file,
        position,
        LINE_BYTES,
        (_, line) -> !found.add(StoredJson.INSTANCE.parse(line)));
    return found.isEmpty() ? null : found.getFirst();
  }

  @Override
  public String describe(int segment, long position) {
    Path file = segments.get(segment).file;
    long[] number = {0};
    lines(
        file,
        0,
        SCAN_BYTES,
        (start, _) -> {
          number[0]++;
          return start < position;
        });
    return file + ":" + number[0];
  }

  @Override
  public void deleteSegments(IntPredicate needed) {
    for (Segment segment : segments) {
      boolean unchanged = segment.visitedBytes > 0 && segment.length() == segment.visitedBytes;
      try {
        if (unchanged && !needed.test(segment.number)) {
          Files.deleteIfExists(segment.file);
        }
      } catch (IOException e) {
        throw Errors.WRITE_FAILED.causedBy(e).with(ErrorField.FILE, segment.file);
      }
    }
  }

  @Override
  public void close() {}

  /** The bytes left in the current line, so that the buffer grows only once for it. */
  private static int restOfLine(RandomAccessFile in) throws IOException {
    long start = in.getFilePointer();
    byte[] chunk = new byte[8 * LINE_BYTES];
    int length = 0;
    for (int count, feed = -1; feed < 0 && (count = in.read(chunk)) > 0; ) {
      feed = new String(chunk, 0, count, ISO_8859_1).indexOf('\n');
      length += feed < 0 ? count : feed;
    }
    in.seek(start);
    return length;
  }

  /** Skips a last line that has no line feed, since it is torn or still being written. */
  private static void lines(Path file, long from, int bufferBytes, LineVisitor visitor) {
    long position = from;
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(from);
      byte[] buffer = new byte[bufferBytes];
      int end = 0;
      for (int count;
          (count = in.read(buffer, end, Math.min(SCAN_BYTES, buffer.length - end))) > 0; ) {
        int start = 0;
        // String.indexOf is vectorised, which outweighs the cost of the copy.
        String text = new String(buffer, end, count, ISO_8859_1);
        for (int feed = text.indexOf('\n'); feed >= 0; feed = text.indexOf('\n', feed + 1)) {
          int length = end + feed - start;
          if (!visitor.visit(position, ByteBuffer.wrap(buffer, start, length))) {
            return;
          }
          position += length + 1;
          start += length + 1;
        }
        end += count - start;
        if (start > 0) {
          System.arraycopy(buffer, start, buffer, 0, end);
        }
        buffer = end < buffer.length ? buffer : Arrays.copyOf(buffer, end + restOfLine(in) + 1);
      }
    } catch (IOException e) {
      if (!Files.notExists(file)) {
        throw Errors.READ_FAILED.causedBy(e).with(ErrorField.FILE, file);
      }
    } catch (WeirException e) {
      throw e.with(ErrorField.FILE, file).with(ErrorField.OFFSET, position);
    }
  }
}
