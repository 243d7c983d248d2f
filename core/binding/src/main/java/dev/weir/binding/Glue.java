package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** Small methods that generated code calls. {@link PlainReaders} uses them too. */
public final class Glue {
  static final int MAX_RECURSION = 200;

  /** The initial array of a list's items, so that an empty list allocates nothing. */
  static final Object[] NO_ITEMS = {};

  private Glue() {}

  static int recurse(int depth) {
    if (depth >= MAX_RECURSION) {
      throw Errors.DECODE_FAILED.because(
          "the value holds itself more than " + MAX_RECURSION + " levels deep");
    }
    return depth + 1;
  }

  /** The first array has exactly {@code size} items, and later ones double. */
  static @Nullable Object[] ensureCapacity(@Nullable Object[] items, int size) {
    if (items.length == 0) {
      return new Object[size];
    }
    return size <= items.length ? items : Arrays.copyOf(items, Math.max(size, 2 * items.length));
  }

  /** The value of an {@code Optional} component. Null stays null, since it differs from absent. */
  static @Nullable Object present(@Nullable Object value) {
    return value == null ? null : Optional.of(value);
  }

  /** The list, or a copy if it is slow to index. */
  public static List<?> indexable(List<?> list) {
    return list instanceof RandomAccess ? list : new ArrayList<>(list);
  }

  /** Adds a field to a failure's path, unless it has no name. */
  static WeirException within(WeirException failure, @Nullable String[] names, int index) {
    String name = names[index];
    return name == null ? failure : failure.within(name);
  }
}
