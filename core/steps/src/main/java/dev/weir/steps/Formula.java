package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FieldUses;
import dev.weir.yaml.Location;

/** An expression, and its location in the file. Its text may hold a secret. */
final class Formula implements ValueSource {
  private final Expression expression;
  private final Location location;
  private final FieldUses uses;
  private final boolean filledIn;

  /** Throws a {@link WeirException} if the text is not a valid expression. */
  Formula(String text, Location location, boolean filledIn, FieldUses uses) {
    this.filledIn = filledIn;
    this.location = location;
    this.uses = uses;
    try {
      this.expression = Expression.parse(text, filledIn, uses);
    } catch (WeirException refusal) {
      throw redacted(refusal);
    }
  }

  /** Once a variable is filled in, any token may be part of a secret, so errors lose details. */
  WeirException redacted(WeirException refusal) {
    if (!filledIn) {
      return refusal;
    }
    return refusal
        .descriptor()
        .because(
            "the expression has a wrong token, field or type, which is not shown as a variable was filled in")
        .with(
            ErrorField.REMEDY,
            "If the variable is text, quote it: '${VAR}'. Otherwise write a value in its place to see the details.");
  }

  @Override
  public Expression expression() {
    return expression;
  }

  /** The fields that this expression's step reads, in any of its settings. */
  FieldUses uses() {
    return uses;
  }

  int line() {
    return location.line();
  }

  /** A {@link FieldReference} if the expression is just a field's name, and otherwise this. */
  ValueSource simplified() {
    return expression
        .asField()
        .<ValueSource>map(name -> new FieldReference(uses.of(name, filledIn), location))
        .orElse(this);
  }

  @Override
  public Field typeIn(Type.Struct input, StageProblems problems) {
    try {
      return expression.check(input);
    } catch (WeirException refusal) {
      problems.add(location, redacted(refusal));
      return ValueSource.anything("");
    }
  }

  void checkCondition(Type.Struct input, StageProblems problems) {
    Type type = typeIn(input, problems).type();
    if (!type.equals(Type.BOOL) && !type.equals(Type.ANY)) {
      problems.add(
          location,
          Errors.SCHEMA_MISMATCH
              .because(
                  "a condition must be true or false, and this is " + Expression.describe(type))
              .with(ErrorField.REMEDY, "Compare it with something, as with == or >."));
    }
  }
}
