package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;

/** One output field of a {@code select} or a {@code set}. */
record Assignment(FieldReference target, Term value) {
  String name() {
    return target.name();
  }

  Field typeIn(Type.Struct input, Findings findings) {
    Field given = value.typeIn(input, findings);
    // An expression's result is always there, if only as null.
    boolean mayBeAbsent = given.optional() && value instanceof FieldReference;
    return new Field(name(), given.type(), given.nullable() || given.optional(), mayBeAbsent);
  }
}
