package dev.weir.avro;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that forgets the entry that has gone unused for longest, once it is over its capacity. */
final class RecentMap<K, V> extends LinkedHashMap<K, V> {
  private final int capacity;

  RecentMap(int capacity) {
    super(16, 0.75f, /* accessOrder= */ true);
    this.capacity = capacity;
  }

  @Override
  protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
    return size() > capacity;
  }
}
