package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.ANY;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Type;
import java.util.function.UnaryOperator;

/** Converts plain values of one type to another. One that does not convert is a record error. */
@FunctionalInterface
public interface Conversion {
  Conversion IDENTITY = (value, _) -> value;

  /**
   * Converts a value that is not null, and that is inside {@code depth} lists, maps and structs.
   */
  Object convert(Object value, int depth);

  /** Throws {@link Errors#SCHEMA_MISMATCH} if no value of one type converts to the other. */
  static Conversion between(Type from, Type to) {
    return between(from, to, false);
  }

  /** With {@code dropsUnknown}, a field that a closed struct lacks is dropped, and no error. */
  static Conversion between(Type from, Type to, boolean dropsUnknown) {
    if (to instanceof Type.ListOf list) {
      return ContainerConversions.toList(
          from, list, type -> between(type, list.element(), dropsUnknown));
    }
    if (to instanceof Type.MapOf map) {
      return ContainerConversions.toMap(
          from,
          map,
          type -> between(type, map.key(), dropsUnknown),
          type -> between(type, map.value(), dropsUnknown));
    }
    if (to instanceof Type.Struct struct) {
      return StructConverter.toRow(from, struct, dropsUnknown);
    }
    if (to == ANY) {
      return Scalars.isScalar(from) ? IDENTITY : AnyValues::toPlain;
    }
    return from == ANY ? AnyValues.toScalar(to) : Scalars.between(from, to);
  }

  default Object apply(Object value) {
    return convert(value, 0);
  }

  default boolean isIdentity() {
    return equals(IDENTITY);
  }

  /** This conversion, and then a step that may refuse its result. */
  default Conversion then(UnaryOperator<Object> step) {
    return (value, depth) -> step.apply(convert(value, depth));
  }
}
