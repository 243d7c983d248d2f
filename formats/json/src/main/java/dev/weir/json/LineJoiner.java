package dev.weir.json;

import dev.weir.api.error.ErrorField;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.InputWindow;
import dev.weir.toolkit.framing.LineFraming;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Frames JSON Lines, and joins the lines of a document whose first line leaves a bracket open.
 *
 * <p>A truncated line also leaves a bracket open. That becomes clear when an object starts where a
 * document could not have one, or when the stream ends. If each line so far could be a record, they
 * are then framed one by one. Otherwise they become one bad record, so that no part of a document
 * is mistaken for a record.
 */
final class LineJoiner implements Framing.Framer {
  /** Bounds the lines held back. Only a long run of truncated lines reaches it. */
  private static final int MAX_SEPARATE_LINES = 100;

  private final InputWindow window;
  private final Framing.Framer lines;
  private final int maxRecordSize;

  /** The lines to frame one by one if they turn out not to be a document. */
  private final Deque<Frame> separate = new ArrayDeque<>();

  /** The line after those, which has been read already and may begin a document itself. */
  private @Nullable Frame ahead;

  LineJoiner(InputWindow window, long resumeOffset, int maxRecordSize) {
    this.window = window;
    this.lines = new LineFraming(maxRecordSize, true).open(window, resumeOffset);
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
    BracketTracker brackets = new BracketTracker(start);
    feed(line.bytes(), start, brackets);
    return brackets.isOpen() && !brackets.inString() && mayBeginDocument(line.bytes(), start)
        ? document(line, brackets)
        : line;
  }

  @Override
  public long offset() {
    Frame unsent = separate.isEmpty() ? ahead : separate.getFirst();
    return unsent == null ? lines.offset() : unsent.offset();
  }

  private Frame document(Frame first, BracketTracker brackets) throws IOException {
    RecordBytes text = new RecordBytes(maxRecordSize);
    text.add(first.bytes());
    separate.add(first);
    while (brackets.isOpen()) {
      brackets.accept('\n');
      Frame line = lines.next();
      if (line == null || endsDocument(line, brackets)) {
        ahead = line;
        if (line == null && separate.isEmpty() && text.isCutOff()) {
          throw JsonFailures.neverEnds(maxRecordSize).with(ErrorField.LINE, first.line());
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

  /** Whether the line begins another record. If not, its bytes are fed to the tracker. */
  private boolean endsDocument(Frame line, BracketTracker brackets) {
    ByteBuffer bytes = line.bytes();
    if (line.defect() != null) {
      // Most of the line was discarded, so its brackets are assumed to balance.
      return !separate.isEmpty();
    }
    int start = skipSpace(bytes, 0);
    for (int i = 0; i < start; i++) {
      brackets.accept(bytes.get(i));
    }
    int first = byteAt(bytes, start);
    if (separate.isEmpty()
        ? brackets.isTruncatedBy(first)
        : first == '{' && !brackets.expectsValue()) {
      return true;
    }
    feed(bytes, start, brackets);
    return false;
  }

  private static void feed(ByteBuffer line, int start, BracketTracker brackets) {
    for (int i = start; i < line.limit(); i++) {
      brackets.accept(line.get(i));
    }
  }

  private static boolean mayBeginDocument(ByteBuffer line, int start) {
    int second = byteAt(line, skipSpace(line, start + 1));
    return line.get(start) == '[' || (line.get(start) == '{' && (second == '"' || second < 0));
  }

  /** Whether the line begins an object, and does not end like an element of an array. */
  private static boolean mayBeRecord(ByteBuffer line) {
    int last = lastNonSpaceBefore(line, line.limit());
    boolean isElement =
        byteAt(line, last) == ',' && byteAt(line, lastNonSpaceBefore(line, last)) == '}';
    return byteAt(line, skipSpace(line, 0)) == '{' && !isElement;
  }

  /** The fast path: within a document, no object begins right after another. */
  private boolean precedesRecord(ByteBuffer line) {
    return byteAt(line, line.limit() - 1) == '}' && window.size() > 0 && window.at(0) == '{';
  }

  private static int skipSpace(ByteBuffer line, int from) {
    int i = from;
    while (BracketTracker.isSpace(byteAt(line, i))) {
      i++;
    }
    return i;
  }

  private static int lastNonSpaceBefore(ByteBuffer line, int end) {
    int i = end - 1;
    while (BracketTracker.isSpace(byteAt(line, i))) {
      i--;
    }
    return i;
  }

  /** The byte, or -1 outside the line. */
  private static int byteAt(ByteBuffer line, int index) {
    return index >= 0 && index < line.limit() ? line.get(index) & 0xFF : -1;
  }
}
