package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;

/** One output field of a {@code select} or a {@code set}. */
record Assignment(FieldReference target, ValueSource value) {
  String name() {
    return target.name();
  }

  Field typeIn(Type.Struct input, StageProblems problems) {
    Field given = value.typeIn(input, problems);
    // An expression's result may be null, but is never absent.
    boolean mayBeAbsent = given.optional() && value instanceof FieldReference;
    return new Field(name(), given.type(), given.nullable() || given.optional(), mayBeAbsent);
  }
}
