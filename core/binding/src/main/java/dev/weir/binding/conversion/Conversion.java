package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.ANY;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Type;
import java.util.function.UnaryOperator;

/** Converts plain values of one type to another. One that does not convert is a record error. */
public record Conversion(Converter converter) {

  public static final Conversion IDENTITY = new Conversion((value, _) -> value);

  /** Throws {@link Errors#SCHEMA_MISMATCH} if no value of one type converts to the other. */
  public static Conversion between(Type from, Type to) {
    return between(from, to, false);
  }

  /**
   * With {@code dropsUnknown}, a field that a closed struct lacks is dropped instead of failing the
   * record.
   */
  public static Conversion between(Type from, Type to, boolean dropsUnknown) {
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
      return Scalars.isScalar(from) ? IDENTITY : new Conversion(AnyValues::toPlain);
    }
    return from == ANY ? AnyValues.toScalar(to) : Scalars.between(from, to);
  }

  /** Converts a value that is not null. */
  public Object apply(Object value) {
    return converter.convert(value, 0);
  }

  public boolean isIdentity() {
    return converter.equals(IDENTITY.converter);
  }

  /** This conversion, and then a step that may refuse its result. */
  public Conversion then(UnaryOperator<Object> step) {
    return new Conversion((value, depth) -> step.apply(converter.convert(value, depth)));
  }

  Conversion followedBy(Conversion next) {
    if (isIdentity() || next.isIdentity()) {
      return isIdentity() ? next : this;
    }
    return new Conversion(
        (value, depth) -> next.converter.convert(converter.convert(value, depth), depth));
  }
}
