package dev.weir.engine.chain;

import dev.weir.api.type.Row;
import dev.weir.binding.conversion.RecordRows;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Estimates the bytes that a value keeps in the heap, as if it shared nothing with another. */
public final class HeapSize {
  private static final int MAX_DEPTH = 100;

  /** A small object, with the reference to it. */
  private static final int OBJECT_BYTES = 24;

  private final long capBytes;
  private long bytes;

  private HeapSize(long capBytes) {
    this.capBytes = capBytes;
  }

  /** Stops counting once it is past {@code capBytes}, which bounds the time that it takes. */
  public static long of(@Nullable Object value, long capBytes) {
    HeapSize size = new HeapSize(capBytes);
    size.add(value, 0);
    return size.bytes;
  }

  private void add(@Nullable Object value, int depth) {
    bytes += OBJECT_BYTES;
    if (depth > MAX_DEPTH) {
      return;
    }
    switch (value) {
      case String text -> bytes += OBJECT_BYTES + 2L * text.length();
      case Number _ -> {}
      case byte[] array -> bytes += array.length;
      case ByteBuffer buffer -> bytes += 2 * OBJECT_BYTES + buffer.remaining();
      case Row row -> {
        for (int i = 0; i < row.size() && bytes <= capBytes; i++) {
          add(row.valueAt(i), depth + 1);
        }
      }
      case Record record when isReadable(record) -> add(RecordRows.whole(record), depth + 1);
      case Collection<?> elements -> addAll(elements, depth);
      case Map<?, ?> map -> {
        addAll(map.keySet(), depth);
        addAll(map.values(), depth);
      }
      case Optional<?> optional -> add(optional.orElse(null), depth + 1);
      case null, default -> {}
    }
  }

  /** A record of a module that is not open, such as one of the JDK's, counts as a small object. */
  static boolean isReadable(Record record) {
    Class<?> type = record.getClass();
    return type.getModule().isOpen(type.getPackageName(), RecordRows.class.getModule());
  }

  private void addAll(Collection<?> values, int depth) {
    for (var each = values.iterator(); each.hasNext() && bytes <= capBytes; ) {
      add(each.next(), depth + 1);
    }
  }
}
