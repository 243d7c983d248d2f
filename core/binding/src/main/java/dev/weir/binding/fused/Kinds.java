package dev.weir.binding.fused;

import dev.weir.api.format.Tape;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a value may be at run time.
 *
 * @param tags a bit for each of the {@link Tape}'s tags
 * @param objects the classes that it may have with the tag {@code OBJECT}. {@code Object} stands
 *     for any.
 */
public record Kinds(int tags, Set<Class<?>> objects) {
  public static final Kinds NONE = new Kinds(0, Set.of());

  /** The class of the plain value for which each tag stands. */
  private static final Map<Class<?>, Integer> TAGS =
      Map.of(
          Boolean.class, Tape.BOOL,
          Long.class, Tape.LONG,
          Double.class, Tape.DOUBLE,
          Float.class, Tape.FLOAT,
          String.class, Tape.TEXT,
          BigDecimal.class, Tape.DECIMAL,
          Map.class, Tape.STRUCT,
          List.class, Tape.LIST);

  public static Kinds of(int... tags) {
    return new Kinds(Arrays.stream(tags).reduce(0, (bits, tag) -> bits | 1 << tag), Set.of());
  }

  /** A value of this class, as generated code holds it. Only an {@code Object} may be null. */
  public static Kinds ofClass(Class<?> type) {
    boolean isUnboxed = type == Long.class || type == Double.class || type == Boolean.class;
    return isUnboxed ? of(tagOf(type)) : ofObject(type);
  }

  static Kinds ofObject(Class<?> type) {
    Kinds objects = new Kinds(1 << Tape.OBJECT, Set.of(type));
    return type == Object.class ? objects.or(of(Tape.NULL)) : objects;
  }

  /** The tag of unboxed values of this class, or else {@code OBJECT}. */
  static int tagOf(Class<?> type) {
    return TAGS.getOrDefault(type, Tape.OBJECT);
  }

  public boolean has(int tag) {
    return (tags & 1 << tag) != 0;
  }

  public Kinds or(Kinds other) {
    Set<Class<?>> both = new HashSet<>(objects);
    both.addAll(other.objects);
    return new Kinds(tags | other.tags, both);
  }

  public Kinds without(int... removed) {
    Kinds gone = of(removed);
    return new Kinds(tags & ~gone.tags, gone.has(Tape.OBJECT) ? Set.of() : objects);
  }

  boolean mayBeNull() {
    return has(Tape.NULL) || has(Tape.ABSENT);
  }

  /** Whether a value may be of this class, unboxed or not. */
  public boolean mayBe(Class<?> type) {
    return type == Object.class || hasUnboxed(type) || hasObject(type);
  }

  boolean hasUnboxed(Class<?> type) {
    return TAGS.containsKey(type) && has(tagOf(type));
  }

  boolean hasObject(Class<?> type) {
    return objects.contains(Object.class) || objects.stream().anyMatch(type::isAssignableFrom);
  }

  /** The class of all values, or {@code Object} if they differ or may be null. */
  public Class<?> commonClass() {
    Set<Class<?>> all = new HashSet<>(objects);
    TAGS.keySet().stream().filter(this::hasUnboxed).forEach(all::add);
    return all.size() == 1 && !mayBeNull() ? all.iterator().next() : Object.class;
  }
}
