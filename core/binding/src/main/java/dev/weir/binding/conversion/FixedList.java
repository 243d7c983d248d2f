package dev.weir.binding.conversion;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * An unmodifiable list over an array that is not copied. Unlike {@code List.of} it allows nulls and
 * is one class for every size, so that the code that reads it stays monomorphic.
 */
public final class FixedList extends AbstractList<@Nullable Object> implements RandomAccess {
  private static final FixedList EMPTY = new FixedList(new Object[0]);

  private final @Nullable Object[] elements;

  private FixedList(@Nullable Object[] elements) {
    this.elements = elements;
  }

  /** Takes over the first {@code size} elements: the caller must not change them afterwards. */
  public static List<@Nullable Object> wrap(@Nullable Object[] elements, int size) {
    if (size == 0) {
      return EMPTY;
    }
    return new FixedList(size == elements.length ? elements : Arrays.copyOf(elements, size));
  }

  @Override
  public @Nullable Object get(int index) {
    return elements[index];
  }

  @Override
  public int size() {
    return elements.length;
  }

  @Override
  public @Nullable Object[] toArray() {
    return elements.clone();
  }
}
