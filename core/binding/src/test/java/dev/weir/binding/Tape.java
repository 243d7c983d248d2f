package dev.weir.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.format.Read;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A format whose input is a list of Java values: leaves, unions' indexes and runs' lengths. */
final class Tape {
  static final Read<Tape> BOOL = new Read.OfBoolean<>(tape -> (Boolean) tape.next());
  static final Read<Tape> INT = integer(Type.INT32);
  static final Read<Tape> LONG = integer(Type.INT64);
  static final Read<Tape> FLOAT = floating(Type.FLOAT32);
  static final Read<Tape> DOUBLE = floating(Type.FLOAT64);
  static final Read<Tape> TEXT = object(Type.TEXT);
  static final Read<Tape> ANY = object(Type.ANY);
  static final Read<Tape> NULL = new Read.Null<>();

  private final List<Object> values;
  private int position;
  int objectsBuilt;

  Tape(Object... values) {
    this.values = Arrays.asList(values);
  }

  /** Decodes all of the values. */
  static <T> T decode(Read<Tape> root, Class<T> type, Object... values) {
    Tape tape = new Tape(values);
    T decoded = Binder.decoder(root, Shape.of(type)).decode(tape);
    assertThat(tape.position).isEqualTo(values.length);
    return decoded;
  }

  static Read<Tape> integer(Type.Int type) {
    return new Read.OfLong<>(type, tape -> ((Number) tape.next()).longValue());
  }

  static Read<Tape> floating(Type type) {
    return new Read.OfDouble<>(type, tape -> ((Number) tape.next()).doubleValue());
  }

  static Read<Tape> object(Type type) {
    return new Read.OfObject<>(
        type,
        tape -> {
          tape.objectsBuilt++;
          return tape.next();
        },
        Tape::next);
  }

  static Read<Tape> union(List<Read<Tape>> branches) {
    return new Read.Union<>(Tape::nextInt, branches);
  }

  static Read<Tape> orNull(Read<Tape> value) {
    return union(List.of(NULL, value));
  }

  static Read<Tape> list(Read<Tape> element) {
    return new Read.Elements<>(Tape::nextInt, element);
  }

  static Read<Tape> map(Read<Tape> value) {
    return new Read.Entries<>(Tape::nextInt, TEXT, value);
  }

  @SuppressWarnings("unchecked")
  static Read<Tape> struct(Object... namesAndNodes) {
    List<Read.Member<Tape>> members = new ArrayList<>();
    for (int i = 0; i < namesAndNodes.length; i += 2) {
      members.add(new Read.Member<>((String) namesAndNodes[i], (Read<Tape>) namesAndNodes[i + 1]));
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
