package dev.weir.toolkit.cache;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Evicts the least recently used entries when their number or their size passes a limit. The newest
 * entry always stays. Not thread-safe.
 */
public final class LruCache<K, V> {
  private final SequencedMap<K, V> entries =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private final int maxEntries;
  private final long maxBytes;
  private final ToLongFunction<V> bytesOf;
  private long bytes;

  /** For entries that are all small. */
  public LruCache(int maxEntries) {
    this(maxEntries, 0, _ -> 0);
  }

  public LruCache(int maxEntries, long maxBytes, ToLongFunction<V> bytesOf) {
    this.maxEntries = maxEntries;
    this.maxBytes = maxBytes;
    this.bytesOf = bytesOf;
  }

  public @Nullable V get(K key) {
    return entries.get(key);
  }

  public V computeIfAbsent(K key, Supplier<V> make) {
    V value = entries.get(key);
    if (value == null) {
      value = make.get();
      put(key, value);
    }
    return value;
  }

  public void put(K key, V value) {
    remove(key);
    entries.put(key, value);
    bytes += bytesOf.applyAsLong(value);
    while (entries.size() > maxEntries || (bytes > maxBytes && entries.size() > 1)) {
      remove(entries.firstEntry().getKey());
    }
  }

  public void remove(K key) {
    V value = entries.remove(key);
    bytes -= value == null ? 0 : bytesOf.applyAsLong(value);
  }
}
