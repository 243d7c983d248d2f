package dev.weir.steps;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FusedExpressions;

/** The source of a value in a step: a field, which is copied by index, or an expression. */
sealed interface ValueSource permits FieldReference, Formula {
  /** The value's type for this input type, or {@link #anything} if it is unknown or in error. */
  Field typeIn(Type.Struct input, StageProblems problems);

  Expression expression();

  /** The value in fused code. Only a field's may be absent. */
  default Value valueIn(FusedExpressions code, FusedRow input) {
    return this instanceof FieldReference field
        ? input.valueAt(field.indexIn(input.names()))
        : code.evaluate(expression(), input);
  }

  static Field anything(String name) {
    return new Field(name, Type.ANY, true, true);
  }
}
