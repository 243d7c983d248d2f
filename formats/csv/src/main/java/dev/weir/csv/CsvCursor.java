package dev.weir.csv;

import static dev.weir.csv.Delimiters.QUOTE;
import static dev.weir.csv.Delimiters.TAB;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Tape;
import dev.weir.api.source.Framing.Frame;
import dev.weir.toolkit.framing.ByteSearch;
import dev.weir.toolkit.framing.Encodings;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits one row at a time into cells, without copying its bytes. */
final class CsvCursor {
  /** Cells beyond this number are counted, but their positions are not kept. */
  static final int MAX_CELLS = 1 << 14;

  private static final int PLAIN = 0;
  private static final int QUOTED = 1;
  private static final int WITH_DOUBLED_QUOTES = 2;

  /** Null, in the text exports of MySQL and PostgreSQL. */
  private static final byte[] NULL_MARKER = {'\\', 'N'};

  private final CsvSettings settings;
  private final boolean escapes;
  private final boolean trims;
  private final byte[][] nullValues;

  private int[] starts = new int[16];
  private int[] ends = new int[16];
  private int[] kinds = new int[16];
  private int count;

  private byte[] bytes = new byte[0];
  private int from;
  private int to;
  private @Nullable WeirException defect;

  CsvCursor(CsvSettings settings) {
    this.settings = settings;
    this.escapes = settings.backslashEscapes();
    this.trims = settings.trim() && !escapes;
    this.nullValues = new byte[settings.nullValues().size()][];
    for (int i = 0; i < nullValues.length; i++) {
      nullValues[i] = settings.nullValues().get(i).getBytes(UTF_8);
    }
  }

  void pointAt(ByteBuffer row) {
    bytes = row.array();
    from = row.arrayOffset() + row.position();
    to = from + row.remaining();
    defect = null;
  }

  /** Points at a frame's row. Its defect, if it has one, is thrown by {@link #splitAs}. */
  void pointAt(Frame frame) {
    pointAt(frame.bytes());
    defect = frame.defect();
  }

  /** Splits the row, and fails unless it has the header's cells. */
  void splitAs(CsvHeader header) {
    if (defect == null && to - from > settings.maxRecordSize()) {
      throw LineFraming.tooLarge(settings.maxRecordSize());
    }
    WeirException fault = defect == null ? split(header.delimiter()) : defect;
    if (fault != null) {
      throw fault;
    }
    int width = header.names().size();
    if (count != width && (count < width || count > header.maxCells() || !areEmptyFrom(width))) {
      throw CsvFailures.ragged(count, width);
    }
  }

  /** Splits the row. Returns the failure if it is badly quoted, or else null. */
  @Nullable WeirException split(byte delimiter) {
    byte[] row = bytes;
    int end = to;
    boolean quoting = settings.quotesWith(delimiter);
    count = 0;
    for (int i = from; ; i++) {
      int start = i;
      i = skipPadding(i, delimiter);
      if (i < end && row[i] == QUOTE && quoting) {
        i = addQuoted(i + 1);
        if (i == end) {
          return CsvFailures.unclosedQuote(count);
        }
        i = skipPadding(i + 1, delimiter);
        if (i < end && row[i] != delimiter) {
          return CsvFailures.textAfterQuote(count);
        }
      } else {
        int first = i;
        i = find(delimiter, i);
        add(trims ? first : start, trims ? trimmedEnd(first, i) : i, PLAIN);
      }
      if (i == end) {
        return null;
      }
    }
  }

  int count() {
    return count;
  }

  byte[] bytes() {
    return bytes;
  }

  int start(int cell) {
    return starts[cell];
  }

  int end(int cell) {
    return ends[cell];
  }

  /** Whether a cell of a text column is not null. A quoted cell is never null. */
  boolean hasText(int cell) {
    return kinds[cell] != PLAIN || !isNull(cell) || (escapes && starts[cell] == ends[cell]);
  }

  /** Whether a cell of a typed column is not null. Also trims the cell, quoted or not. */
  boolean hasValue(int cell) {
    if (kinds[cell] != PLAIN || !trims) {
      ends[cell] = trimmedEnd(starts[cell], ends[cell]);
      while (starts[cell] < ends[cell] && isSpace(bytes[starts[cell]])) {
        starts[cell]++;
      }
    }
    return !isNull(cell);
  }

  String text(int cell) {
    if (needsUnescaping(cell)) {
      byte[] text = unescaped(cell);
      return Encodings.decode(text, 0, text.length);
    }
    return Encodings.decode(bytes, starts[cell], ends[cell] - starts[cell]);
  }

  /** The same text as {@link #text}, as a slice. */
  long slice(int cell, Tape tape) {
    if (needsUnescaping(cell)) {
      byte[] text = unescaped(cell);
      requireUtf8(text, 0, text.length);
      return tape.copy(text, 0, text.length);
    }
    int length = ends[cell] - starts[cell];
    requireUtf8(bytes, starts[cell], length);
    return tape.slice(bytes, starts[cell], length);
  }

  private static void requireUtf8(byte[] text, int start, int length) {
    if (!Encodings.isUtf8(text, start, length)) {
      throw Tape.fallback();
    }
  }

  private boolean needsUnescaping(int cell) {
    return kinds[cell] == WITH_DOUBLED_QUOTES
        || (escapes && ByteSearch.find((byte) '\\', bytes, starts[cell], ends[cell]) < ends[cell]);
  }

  /** The cells' texts, with invalid bytes replaced, for rows that may only be titles. */
  Stream<String> lenientTexts() {
    return IntStream.range(0, Math.min(count, MAX_CELLS))
        .mapToObj(cell -> new String(unescaped(cell), UTF_8));
  }

  /** A cell's bytes, with one quote for each doubled one, and its escapes undone. */
  private byte[] unescaped(int cell) {
    byte[] text = new byte[ends[cell] - starts[cell]];
    int size = 0;
    for (int i = starts[cell], end = ends[cell]; i < end; i++) {
      boolean isEscape = escapes && bytes[i] == '\\' && i + 1 < end;
      i += isEscape || (bytes[i] == QUOTE && kinds[cell] == WITH_DOUBLED_QUOTES) ? 1 : 0;
      text[size++] = isEscape ? unescape(bytes[i]) : bytes[i];
    }
    return Arrays.copyOf(text, size);
  }

  /** The index of the next such byte that is not escaped, or else the row's end. */
  private int find(byte wanted, int start) {
    int i = ByteSearch.find(wanted, bytes, start, to);
    while (escapes && i < to && ByteSearch.isEscaped(bytes, from, i)) {
      i = ByteSearch.find(wanted, bytes, i + 1, to);
    }
    return i;
  }

  private boolean isNull(int cell) {
    for (byte[] spelling : nullValues) {
      if (Arrays.equals(bytes, starts[cell], ends[cell], spelling, 0, spelling.length)) {
        return true;
      }
    }
    return starts[cell] == ends[cell]
        || (escapes && Arrays.equals(bytes, starts[cell], ends[cell], NULL_MARKER, 0, 2));
  }

  private boolean areEmptyFrom(int first) {
    for (int cell = first; cell < count; cell++) {
      if (hasValue(cell)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the index of the closing quote, or the row's end if there is none. */
  private int addQuoted(int start) {
    int kind = QUOTED;
    int i = find(QUOTE, start);
    while (i + 1 < to && bytes[i + 1] == QUOTE) {
      kind = WITH_DOUBLED_QUOTES;
      i = find(QUOTE, i + 2);
    }
    add(start, i, kind);
    return i;
  }

  private void add(int start, int end, int kind) {
    if (count == starts.length && count < MAX_CELLS) {
      starts = Arrays.copyOf(starts, 2 * count);
      ends = Arrays.copyOf(ends, 2 * count);
      kinds = Arrays.copyOf(kinds, 2 * count);
    }
    if (count < starts.length) {
      starts[count] = start;
      ends[count] = end;
      kinds[count] = kind;
    }
    count++;
  }

  private int skipPadding(int start, byte delimiter) {
    int i = start;
    while (i < to && Delimiters.isPadding(bytes[i], delimiter)) {
      i++;
    }
    return i;
  }

  private int trimmedEnd(int start, int end) {
    int i = end;
    while (i > start && isSpace(bytes[i - 1])) {
      i--;
    }
    return i;
  }

  private static boolean isSpace(byte found) {
    return found == ' ' || found == TAB;
  }

  /** The byte that an escape stands for. Neither database writes octal or hexadecimal. */
  private static byte unescape(byte escaped) {
    return switch (escaped) {
      case '0' -> 0;
      case 'b' -> '\b';
      case 'f' -> '\f';
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      case 'v' -> 0x0B;
      case 'Z' -> 0x1A;
      default -> escaped;
    };
  }
}
