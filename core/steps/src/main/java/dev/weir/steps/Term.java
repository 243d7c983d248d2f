package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.Expression;

/** Where a step gets a value: from a field, which is a copy by index, or from an expression. */
sealed interface Term permits FieldReference, Formula {
  /** What it gives for a struct. If that is not known, or is a finding, it may give anything. */
  Field typeIn(Type.Struct input, Findings findings);

  Expression expression();

  static Field anything(String name) {
    return new Field(name, Type.ANY, true, true);
  }
}
