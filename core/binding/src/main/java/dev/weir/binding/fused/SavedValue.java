package dev.weir.binding.fused;

import org.jspecify.annotations.Nullable;

/**
 * Keeps a computed {@link Value} for another method, or for the other children of the same parent.
 */
public final class SavedValue {
  private long parent = -1;
  private int tag;
  private long bits;
  private @Nullable Object object;

  public boolean isFor(long number) {
    return parent == number;
  }

  public void set(long number, int newTag, long newBits, @Nullable Object newObject) {
    parent = number;
    tag = newTag;
    bits = newBits;
    object = newObject;
  }

  public int tag() {
    return tag;
  }

  public long bits() {
    return bits;
  }

  public @Nullable Object object() {
    return object;
  }
}
