package dev.weir.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The cells of one row as pgoutput sends them: each is text, null, or an unchanged TOAST value. It
 * points into its message, and is reused for the next one.
 */
final class Tuple {
  private static final int NULL = -1;
  private static final int UNCHANGED = -2;

  private byte[][] arrays = {};
  private int[] starts = {};
  private int[] lengths = {};
  private int size;

  /** Reads a row from the message. Throws an unchecked exception if it does not fit the table. */
  void read(ByteBuffer message, Relations.Relation relation) {
    resize(relation.columns().all().size());
    int count = message.getShort();
    if (count != size + relation.generated().cardinality()) {
      throw new IllegalArgumentException("The row has other columns than its table");
    }
    for (int sent = 0, i = 0; sent < count; sent++) {
      byte kind = message.get();
      int length = kind == 't' ? Objects.checkIndex(message.getInt(), message.remaining() + 1) : 0;
      if (!relation.generated().get(sent)) {
        arrays[i] = message.array();
        starts[i] = message.arrayOffset() + message.position();
        lengths[i++] = kind == 't' ? length : kind == 'u' ? UNCHANGED : NULL;
      }
      message.position(message.position() + length);
    }
  }

  /** Copies the current row of a result set whose values are text. */
  static Tuple of(ResultSet row) throws SQLException {
    List<@Nullable String> texts = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      texts.add(row.getString(i));
    }
    return ofTexts(texts);
  }

  static Tuple ofTexts(List<? extends @Nullable String> texts) {
    Tuple tuple = new Tuple();
    tuple.resize(texts.size());
    for (int i = 0; i < tuple.size; i++) {
      String text = texts.get(i);
      tuple.arrays[i] = requireNonNullElse(text, "").getBytes(UTF_8);
      tuple.lengths[i] = text == null ? NULL : tuple.arrays[i].length;
    }
    return tuple;
  }

  boolean isWhole() {
    for (int i = 0; i < size; i++) {
      if (lengths[i] == UNCHANGED) {
        return false;
      }
    }
    return true;
  }

  /**
   * Takes each unchanged value from another row, and returns this tuple.
   *
   * @param takesNulls false for the old row of an update, which may hold only the key
   */
  Tuple fillFrom(Tuple other, boolean takesNulls) {
    for (int i = 0; i < size; i++) {
      if (lengths[i] == UNCHANGED && (takesNulls || other.lengths[i] >= 0)) {
        arrays[i] = other.arrays[i];
        starts[i] = other.starts[i];
        lengths[i] = other.lengths[i];
      }
    }
    return this;
  }

  /** Whether both tuples have the same non-null text in these cells. */
  boolean hasSameValues(Tuple other, int[] indexes) {
    for (int i : indexes) {
      if (lengths[i] < 0 || other.lengths[i] < 0 || !cell(i).equals(other.cell(i))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the text of these cells, which must not be null. */
  List<String> texts(int[] indexes) {
    return Arrays.stream(indexes)
        .mapToObj(i -> new String(arrays[i], starts[i], lengths[i], UTF_8))
        .toList();
  }

  /** Encodes the row in the text format of COPY, which {@link CellCursor} reads. */
  byte[] toLine() {
    int escapes = 0;
    int length = Math.max(0, size - 1);
    for (int i = 0; i < size; i++) {
      length += lengths[i] < 0 ? 2 : lengths[i];
      escapes += countEscapes(arrays[i], starts[i], lengths[i]);
    }
    byte[] line = new byte[length + escapes];
    int at = 0;
    for (int i = 0; i < size; i++) {
      if (i > 0) {
        line[at++] = '\t';
      }
      if (lengths[i] < 0) {
        line[at++] = '\\';
        line[at++] = 'N';
      } else if (escapes == 0) {
        System.arraycopy(arrays[i], starts[i], line, at, lengths[i]);
        at += lengths[i];
      } else {
        at = writeEscaped(i, line, at);
      }
    }
    return line;
  }

  private int writeEscaped(int cell, byte[] line, int from) {
    int at = from;
    for (int i = starts[cell]; i < starts[cell] + lengths[cell]; i++) {
      byte character = arrays[cell][i];
      if (needsEscape(character)) {
        line[at++] = '\\';
        character =
            character == '\\'
                ? character
                : (byte) CellCursor.ESCAPE_LETTERS.charAt(character - '\b');
      }
      line[at++] = character;
    }
    return at;
  }

  private static int countEscapes(byte[] array, int start, int length) {
    int count = 0;
    for (int i = start; i < start + length; i++) {
      count += needsEscape(array[i]) ? 1 : 0;
    }
    return count;
  }

  private static boolean needsEscape(byte character) {
    return character == '\\' || (character >= '\b' && character <= '\r');
  }

  private ByteBuffer cell(int index) {
    return ByteBuffer.wrap(arrays[index], starts[index], lengths[index]);
  }

  private void resize(int cells) {
    size = cells;
    if (cells > lengths.length) {
      arrays = new byte[cells][];
      starts = new int[cells];
      lengths = new int[cells];
    }
  }
}
