package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Gives the lines of a stream, and joins those of a document whose first line leaves a bracket
 * open.
 *
 * <p>A line of JSON Lines that is cut short begins the same way. That shows when an object starts
 * where none may, or the stream ends. If the lines so far could each be a record, they are then
 * given one by one. Otherwise they are one bad record, so that no part of a document passes for a
 * record.
 */
final class LineJoiner implements Framing.Framer {
  /** Only a run of lines that are all cut short where a value belongs can be longer. */
  private static final int MAX_SEPARATE_LINES = 100;

  private final Framing.Framer lines;
  private final int maxRecordSize;

  /** The lines of what has turned out to be no document. */
  private final Deque<Frame> separate = new ArrayDeque<>();

  /** The line that has shown this, which may begin a document itself. */
  private @Nullable Frame ahead;

  LineJoiner(InputStream in, long resumeOffset, int maxRecordSize) {
    this.lines = new LineFraming(maxRecordSize, true).open(in, resumeOffset);
    this.maxRecordSize = maxRecordSize;
  }

  @Override
  public @Nullable Frame next() throws IOException {
    if (!separate.isEmpty()) {
      return separate.removeFirst();
    }
    Frame line = ahead == null ? lines.next() : ahead;
    ahead = null;
    if (line == null || line.defect() != null || precedesRecord(line.bytes())) {
      return line;
    }
    int start = skipSpace(line.bytes(), 0);
    Brackets brackets = new Brackets(start);
    follow(line.bytes(), start, brackets);
    return brackets.areOpen() && !brackets.inText() && mayBeginDocument(line.bytes(), start)
        ? document(line, brackets)
        : line;
  }

  @Override
  public long offset() {
    Frame unsent = separate.isEmpty() ? ahead : separate.getFirst();
    return unsent == null ? lines.offset() : unsent.offset();
  }

  private Frame document(Frame first, Brackets brackets) throws IOException {
    RecordBytes text = new RecordBytes(maxRecordSize);
    text.add(first.bytes());
    separate.add(first);
    while (brackets.areOpen()) {
      brackets.take('\n');
      Frame line = lines.next();
      if (line == null || endsDocument(line, brackets)) {
        ahead = line;
        if (line == null && separate.isEmpty() && text.isCutOff()) {
          throw Faults.neverEnds(maxRecordSize).with(ErrorField.LINE, first.line());
        }
        return separate.isEmpty() ? text.toFrame(first.offset(), first.line()) : separate.remove();
      }
      text.add('\n');
      text.add(line.bytes());
      if (line.defect() != null) {
        text.cutOff();
      }
      if (!separate.isEmpty()
          && separate.size() < MAX_SEPARATE_LINES
          && mayBeRecord(line.bytes())) {
        separate.add(line);
      } else {
        separate.clear();
      }
    }
    separate.clear();
    return text.toFrame(first.offset(), first.line());
  }

  /** Whether the line begins another record. If not, the brackets have followed it. */
  private boolean endsDocument(Frame line, Brackets brackets) {
    ByteBuffer bytes = line.bytes();
    if (line.defect() != null) {
      // Most of it is gone, so its own brackets are taken to match.
      return !separate.isEmpty();
    }
    int start = skipSpace(bytes, 0);
    for (int i = 0; i < start; i++) {
      brackets.take(bytes.get(i));
    }
    int sign = signAt(bytes, start);
    if (separate.isEmpty() ? brackets.areCutBy(sign) : sign == '{' && !brackets.expectValue()) {
      return true;
    }
    follow(bytes, start, brackets);
    return false;
  }

  private static void follow(ByteBuffer line, int start, Brackets brackets) {
    for (int i = start; i < line.limit(); i++) {
      brackets.take(line.get(i));
    }
  }

  private static boolean mayBeginDocument(ByteBuffer line, int start) {
    int second = signAt(line, skipSpace(line, start + 1));
    return line.get(start) == '[' || (line.get(start) == '{' && (second == '"' || second < 0));
  }

  /** Whether it begins an object, and does not end like an element of an array. */
  private static boolean mayBeRecord(ByteBuffer line) {
    int last = lastSignBefore(line, line.limit());
    boolean isElement =
        signAt(line, last) == ',' && signAt(line, lastSignBefore(line, last)) == '}';
    return signAt(line, skipSpace(line, 0)) == '{' && !isElement;
  }

  /** The quick test for the usual line: in no document does an object begin right after another. */
  private boolean precedesRecord(ByteBuffer line) {
    return signAt(line, line.limit() - 1) == '}' && lines.bufferedByte() == '{';
  }

  private static int skipSpace(ByteBuffer line, int from) {
    int i = from;
    while (Brackets.isSpace(signAt(line, i))) {
      i++;
    }
    return i;
  }

  private static int lastSignBefore(ByteBuffer line, int end) {
    int i = end - 1;
    while (Brackets.isSpace(signAt(line, i))) {
      i--;
    }
    return i;
  }

  /** The byte, or -1 outside the line. */
  private static int signAt(ByteBuffer line, int index) {
    return index >= 0 && index < line.limit() ? line.get(index) & 0xFF : -1;
  }
}
