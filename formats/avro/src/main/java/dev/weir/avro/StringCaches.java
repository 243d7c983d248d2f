package dev.weir.avro;

import dev.weir.api.type.Field;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One worker's string caches, and the budget that they share. A field keeps its cache across writer
 * schemas, so neither wide schemas nor many of them make the total grow past a few megabytes.
 */
final class StringCaches {
  static final int MAX_TOTAL_STRINGS = 32_768;
  private static final int MAX_FIELDS = 2_048;
  private static final int MAX_PATH_LENGTH = 512;

  private final Set<String> uncachedPaths;
  private final Map<String, StringCache> byPath = new HashMap<>();
  private int totalStrings;

  StringCaches(Set<String> uncachedPaths) {
    this.uncachedPaths =
        uncachedPaths.stream().map(Field::bindingName).collect(Collectors.toUnmodifiableSet());
  }

  /** Reads the strings of the field at this dotted path, or its items or values. */
  Function<AvroCursor, String> values(String path) {
    return reader(path, path);
  }

  /** Reads the keys of the map at this path, which repeat even where its values do not. */
  Function<AvroCursor, String> keys(String path) {
    return reader(path, path + "#keys");
  }

  private Function<AvroCursor, String> reader(String path, String cacheName) {
    boolean hasRoom = byPath.size() < MAX_FIELDS || byPath.containsKey(cacheName);
    if (!hasRoom
        || path.length() > MAX_PATH_LENGTH
        || uncachedPaths.contains(Field.bindingName(path))) {
      return AvroCursor::readString;
    }
    return byPath.computeIfAbsent(cacheName, _ -> new StringCache(this))::read;
  }

  boolean tryReserve(int strings) {
    if (totalStrings + strings > MAX_TOTAL_STRINGS) {
      return false;
    }
    totalStrings += strings;
    return true;
  }

  void release(int strings) {
    totalStrings -= strings;
  }
}
