package dev.weir.api.type;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The ordered, distinct names of a {@link Row}'s fields. Rows with the same fields share one
 * instance, so that work that depends on the names alone is done once.
 */
public final class FieldNames {
  private static final int BYTES_PER_NAME = 128;

  private final List<String> names;
  private final Map<String, Integer> indexes;
  private final int size;
  private final int hash;

  private FieldNames(List<String> names) {
    this.names = names;
    this.size = names.size();
    this.hash = names.hashCode();
    this.indexes = HashMap.newHashMap(names.size());
    for (String name : names) {
      if (indexes.putIfAbsent(name, indexes.size()) != null) {
        throw new IllegalArgumentException("Two fields have the same name");
      }
    }
  }

  public static FieldNames of(Collection<String> names) {
    return new FieldNames(List.copyOf(names));
  }

  public List<String> asList() {
    return names;
  }

  public int size() {
    return size;
  }

  /** The position of exactly this name, or -1. */
  public int indexOf(@Nullable Object name) {
    return indexes.getOrDefault(name, -1);
  }

  /** The position of this exact name, or else of the only other spelling of it, or else -1. */
  public int boundTo(String name) {
    int exact = indexOf(name);
    if (exact >= 0) {
      return exact;
    }
    int[] spellings = allBoundTo(name);
    return spellings.length == 1 ? spellings[0] : -1;
  }

  /** The positions of every spelling of this name, the exact one included, in order. */
  public int[] allBoundTo(String name) {
    String loose = Field.bindingName(name);
    return IntStream.range(0, size)
        .filter(index -> Field.bindingName(names.get(index), loose.length()).equals(loose))
        .toArray();
  }

  /** About the bytes that these names keep in the heap, for a cache that must stay bounded. */
  public long weight() {
    long bytes = 0;
    for (String name : names) {
      bytes += BYTES_PER_NAME + 2L * name.length();
    }
    return bytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldNames that && hash == that.hash && names.equals(that.names);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return names.toString();
  }
}
