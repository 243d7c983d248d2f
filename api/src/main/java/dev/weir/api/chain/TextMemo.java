package dev.weir.api.chain;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Caches the results of a pure function for strings that repeat. Decoders return the same {@code
 * String} instance for the same bytes, so a hit costs one comparison. A hit also returns the same
 * result instance, which a sink's dictionary finds just as quickly.
 *
 * <p>It holds at most a few thousand short strings, and bypasses the cache while the hit rate is
 * low. It is not thread-safe: create it in the chain factory.
 */
public final class TextMemo<R> implements Function<String, R> {
  private static final int SLOT_BITS = 12;
  private static final int MAX_LENGTH = 128;
  private static final int MISSES_PER_CHECK = 2 << SLOT_BITS;
  private static final int CALLS_PER_PAUSE = 128 * MISSES_PER_CHECK;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private final Function<String, ? extends R> function;

  /** Each text, and then its result. A text has two slots, side by side. */
  private final @Nullable Object[] slots = new Object[2 << SLOT_BITS];

  private long hits;
  private int misses;
  private int pausedCalls;

  public TextMemo(Function<String, ? extends R> function) {
    this.function = function;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Other instances are compared afterwards.
  public R apply(String text) {
    if (pausedCalls > 0) {
      pausedCalls--;
      return function.apply(text);
    }
    int slot = ((text.hashCode() * GOLDEN_RATIO) >>> (Integer.SIZE - SLOT_BITS)) << 1;
    return slots[slot] == text ? hit(slot) : find(text, slot);
  }

  @SuppressWarnings("unchecked") // Odd slots hold results.
  private R hit(int slot) {
    hits++;
    return (R) requireNonNull(slots[slot + 1]);
  }

  private R find(String text, int slot) {
    int other = slot ^ 2;
    if (text.equals(slots[slot])) {
      return hit(slot);
    }
    if (text.equals(slots[other])) {
      return hit(other);
    }
    R result = function.apply(text);
    if (text.length() <= MAX_LENGTH) {
      int free = slots[slot] == null || (slots[other] != null && misses % 2 == 0) ? slot : other;
      slots[free] = text;
      slots[free + 1] = result;
    }
    if (++misses == MISSES_PER_CHECK) {
      pausedCalls = hits < misses ? CALLS_PER_PAUSE : 0;
      hits = 0;
      misses = 0;
    }
    return result;
  }
}
