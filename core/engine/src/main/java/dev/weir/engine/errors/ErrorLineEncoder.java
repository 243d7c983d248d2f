package dev.weir.engine.errors;

import dev.weir.api.format.OutputBuffer;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.toolkit.text.IsoText;
import dev.weir.toolkit.text.ValueJson;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one worker's error records as the lines that {@link ValueJson} makes of their {@linkplain
 * ErrorRows rows}. Most of a record, such as its explanation and the writer's schema, is the same
 * as in the one before, and is copied from there. The encoder keeps several copies of the last
 * record, so it is not for large ones.
 */
@SuppressWarnings("ReferenceEquality") // What repeats is the same instance, and equals is slow.
public final class ErrorLineEncoder {
  private final OutputBuffer scratch = new OutputBuffer();
  private final Consumer<@Nullable Object> scratchWriter = ValueJson.writer(scratch);
  private final Member root = new Member(new byte[0]);
  private Map<String, String> lastNotes = Map.of();
  private Row lastNotesRow = Row.of();
  private byte[] buffer = {};
  private int size;

  /** One member of a JSON object, as the last record had it. */
  private static final class Member {
    /** With the comma before it, if it is not the first, and the colon. */
    final byte[] key;

    @Nullable Object value;

    /** The key and the value, once the value has come twice in a row. */
    byte @Nullable [] json;

    // Those of the value, if it is a struct.
    @Nullable FieldNames names;
    Member[] members = {};

    Member(byte[] key) {
      this.key = key;
    }

    Member[] membersFor(FieldNames wanted) {
      if (wanted != names && !wanted.equals(names)) {
        names = wanted;
        members = new Member[wanted.size()];
        for (int i = 0; i < members.length; i++) {
          members[i] = new Member(keyOf(wanted.asList().get(i), i == 0));
        }
      }
      return members;
    }

    private static byte[] keyOf(String name, boolean isFirst) {
      byte[] quoted = ValueJson.bytes(name);
      int start = isFirst ? 0 : 1;
      byte[] key = new byte[start + quoted.length + 1];
      key[0] = ',';
      System.arraycopy(quoted, 0, key, start, quoted.length);
      key[key.length - 1] = ':';
      return key;
    }
  }

  /** The record's line, with its ending. */
  public byte[] encode(ErrorRecord record) {
    ErrorRecord.Original original = record.original();
    if (original != null && original.decoding() != lastNotes) {
      lastNotes = original.decoding();
      lastNotesRow = ErrorRows.fromNotes(lastNotes);
    }
    size = 0;
    writeRow(ErrorRows.toRow(record, lastNotesRow), root);
    put('\n');
    return Arrays.copyOf(buffer, size);
  }

  private void writeRow(Row row, Member owner) {
    Member[] members = owner.membersFor(row.names());
    put('{');
    for (int i = 0; i < members.length; i++) {
      Member member = members[i];
      Object value = row.valueAt(i);
      // An array may have changed since.
      boolean repeats = value == member.value && !(value instanceof byte[]);
      byte[] json = repeats ? member.json : null;
      int start = size;
      put(json == null ? member.key : json);
      if (json == null) {
        write(value, member);
        member.value = value;
        member.json = repeats ? Arrays.copyOfRange(buffer, start, size) : null;
      }
    }
    put('}');
  }

  private void write(@Nullable Object value, Member owner) {
    switch (value) {
      case String text -> writeText(text);
      case Instant time -> writeText(IsoText.of(time));
      case Long number when number >= 0 -> writeDigits(number);
      case Row row -> writeRow(row, owner);
      case List<?> elements -> writeList(elements, owner);
      case null, default -> writeAny(value);
    }
  }

  private void writeAny(@Nullable Object value) {
    scratch.truncate(0);
    scratchWriter.accept(value);
    put(scratch.toByteArray());
  }

  private void writeList(List<?> elements, Member owner) {
    put('[');
    for (int i = 0; i < elements.size(); i++) {
      if (i > 0) {
        put(',');
      }
      write(elements.get(i), owner);
    }
    put(']');
  }

  private void writeText(String text) {
    byte[] out = reserve(2 * text.length() + 2);
    int at = size;
    out[at++] = '"';
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      if (each < ' ' || each > '~') {
        writeAny(text);
        return;
      }
      if (each == '"' || each == '\\') {
        out[at++] = '\\';
      }
      out[at++] = (byte) each;
    }
    out[at] = '"';
    size = at + 1;
  }

  private void writeDigits(long number) {
    int digits = 1;
    for (long rest = number / 10; rest > 0; rest /= 10) {
      digits++;
    }
    byte[] out = reserve(digits);
    long rest = number;
    for (int at = size + digits - 1; at >= size; at--, rest /= 10) {
      out[at] = (byte) ('0' + rest % 10);
    }
    size += digits;
  }

  private void put(char ascii) {
    reserve(1)[size++] = (byte) ascii;
  }

  private void put(byte[] bytes) {
    System.arraycopy(bytes, 0, reserve(bytes.length), size, bytes.length);
    size += bytes.length;
  }

  private byte[] reserve(int more) {
    if (more > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, 2 * (size + more));
    }
    return buffer;
  }
}
