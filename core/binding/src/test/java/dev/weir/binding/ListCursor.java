package dev.weir.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A format whose input is a list of Java values: leaves, unions' indexes and runs' lengths. */
final class ListCursor {
  static final Read<ListCursor> BOOL = new Read.OfBoolean<>(cursor -> (Boolean) cursor.next());
  static final Read<ListCursor> INT = integer(Type.INT32);
  static final Read<ListCursor> LONG = integer(Type.INT64);
  static final Read<ListCursor> FLOAT = floating(Type.FLOAT32);
  static final Read<ListCursor> DOUBLE = floating(Type.FLOAT64);
  static final Read<ListCursor> TEXT = object(Type.TEXT);
  static final Read<ListCursor> ANY = object(Type.ANY);
  static final Read<ListCursor> NULL = new Read.Null<>();

  private final List<Object> values;
  private int position;
  int objectsBuilt;

  ListCursor(Object... values) {
    this.values = Arrays.asList(values);
  }

  /** Decodes all of the values. */
  static <T> T decode(Read<ListCursor> root, Class<T> type, Object... values) {
    ListCursor cursor = new ListCursor(values);
    T decoded = Binder.decoder(root, Shape.of(type)).decode(cursor);
    assertThat(cursor.position).isEqualTo(values.length);
    return decoded;
  }

  static Read<ListCursor> integer(Type.Int type) {
    return new Read.OfLong<>(type, cursor -> ((Number) cursor.next()).longValue());
  }

  static Read<ListCursor> floating(Type type) {
    return new Read.OfDouble<>(type, cursor -> ((Number) cursor.next()).doubleValue());
  }

  static Read<ListCursor> object(Type type) {
    return new Read.OfObject<>(
        type,
        cursor -> {
          cursor.objectsBuilt++;
          return cursor.next();
        },
        ListCursor::next);
  }

  static Read<ListCursor> union(List<Read<ListCursor>> branches) {
    return new Read.Union<>(ListCursor::nextInt, branches);
  }

  static Read<ListCursor> orNull(Read<ListCursor> value) {
    return union(List.of(NULL, value));
  }

  static Read<ListCursor> list(Read<ListCursor> element) {
    return new Read.Elements<>(ListCursor::nextInt, element);
  }

  static Read<ListCursor> map(Read<ListCursor> value) {
    return new Read.Entries<>(ListCursor::nextInt, TEXT, value);
  }

  @SuppressWarnings("unchecked")
  static Read<ListCursor> struct(Object... namesAndNodes) {
    List<Read.Member<ListCursor>> members = new ArrayList<>();
    for (int i = 0; i < namesAndNodes.length; i += 2) {
      members.add(
          new Read.Member<>((String) namesAndNodes[i], (Read<ListCursor>) namesAndNodes[i + 1]));
    }
    return new Read.Fields<>(members);
  }

  /** The next value, unless it is an exception, which stands for bad data. */
  Object next() {
    Object value = values.get(position++);
    if (value instanceof RuntimeException failure) {
      throw failure;
    }
    return value;
  }

  private int nextInt() {
    return (Integer) next();
  }
}
