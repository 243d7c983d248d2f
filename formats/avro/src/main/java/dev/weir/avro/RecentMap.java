package dev.weir.avro;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Forgets the entries that have gone unused for longest, once they are too many or too heavy. The
 * newest always stays.
 */
final class RecentMap<K, V> {
  private final SequencedMap<K, V> entries =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final int maxEntries;
  private final long maxBytes;
  private final ToLongFunction<V> bytesOf;
  private long bytes;

  /** For entries that are all small. */
  RecentMap(int maxEntries) {
    this(maxEntries, 0, _ -> 0);
  }

  RecentMap(int maxEntries, long maxBytes, ToLongFunction<V> bytesOf) {
    this.maxEntries = maxEntries;
    this.maxBytes = maxBytes;
    this.bytesOf = bytesOf;
  }

  @Nullable V get(K key) {
    return entries.get(key);
  }

  V computeIfAbsent(K key, Supplier<V> make) {
    V value = entries.get(key);
    if (value == null) {
      value = make.get();
      put(key, value);
    }
    return value;
  }

  void put(K key, V value) {
    remove(key);
    entries.put(key, value);
    bytes += bytesOf.applyAsLong(value);
    while (entries.size() > maxEntries || (bytes > maxBytes && entries.size() > 1)) {
      remove(entries.firstEntry().getKey());
    }
  }

  void remove(K key) {
    V value = entries.remove(key);
    bytes -= value == null ? 0 : bytesOf.applyAsLong(value);
  }
}
