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

  private static final ClassValue<Boolean> READABLE =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.getModule().isOpen(type.getPackageName(), RecordRows.class.getModule());
        }
      };

  private HeapSize() {}

  /** Stops counting once the size is past {@code capBytes}, which bounds the time that it takes. */
  public static long of(@Nullable Object value, long capBytes) {
    return of(value, capBytes, 0);
  }

  /** A dedupe weighs every record, so the usual scalars take a path that the JIT can inline. */
  private static long of(@Nullable Object value, long capBytes, int depth) {
    if (value instanceof String text) {
      return 2 * OBJECT_BYTES + 2L * text.length();
    }
    if (value == null || value instanceof Number || value instanceof Boolean || depth > MAX_DEPTH) {
      return OBJECT_BYTES;
    }
    return OBJECT_BYTES + ofContents(value, capBytes - OBJECT_BYTES, depth + 1);
  }

  private static long ofContents(Object value, long capBytes, int depth) {
    if (value instanceof Row row) {
      long bytes = 0;
      for (int i = 0; i < row.size() && bytes <= capBytes; i++) {
        bytes += of(row.valueAt(i), capBytes - bytes, depth);
      }
      return bytes;
    }
    return switch (value) {
      case Record record when isReadable(record) -> of(RecordRows.whole(record), capBytes, depth);
      case byte[] array -> array.length;
      case ByteBuffer buffer -> 2 * OBJECT_BYTES + buffer.remaining();
      case Collection<?> elements -> ofAll(elements, capBytes, depth);
      case Map<?, ?> map -> {
        long keyBytes = ofAll(map.keySet(), capBytes, depth);
        yield keyBytes + ofAll(map.values(), capBytes - keyBytes, depth);
      }
      case Optional<?> optional -> of(optional.orElse(null), capBytes, depth);
      default -> 0;
    };
  }

  private static long ofAll(Collection<?> values, long capBytes, int depth) {
    long bytes = 0;
    for (var each = values.iterator(); each.hasNext() && bytes <= capBytes; ) {
      bytes += of(each.next(), capBytes - bytes, depth);
    }
    return bytes;
  }

  /** A record of a module that is not open, such as one of the JDK's, counts as a small object. */
  static boolean isReadable(Record record) {
    return READABLE.get(record.getClass());
  }
}
