package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FieldUses;
import dev.weir.yaml.Location;

/** An expression, and where it is written. Its text may hold a secret, so no message quotes it. */
final class Formula implements Term {
  private final Expression expression;
  private final Location location;
  private final FieldUses uses;
  private final boolean filledIn;

  /** Throws a {@link WeirException} if the text is no expression. */
  Formula(String text, Location location, boolean filledIn, FieldUses uses) {
    try {
      this.expression = Expression.parse(text, filledIn, uses);
    } catch (WeirException refusal) {
      throw filledIn ? withoutText(refusal) : refusal;
    }
    this.filledIn = filledIn;
    this.location = location;
    this.uses = uses;
  }

  /** Any name or token of an expression that was filled in may be a part of a secret. */
  static WeirException withoutText(WeirException refusal) {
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

  /** The fields that its whole step reads. */
  FieldUses uses() {
    return uses;
  }

  int line() {
    return location.line();
  }

  /** A reference to the field, if the expression is nothing more than one. */
  Term simplified() {
    return expression
        .asField()
        .<Term>map(name -> new FieldReference(uses.of(name, filledIn), location))
        .orElse(this);
  }

  @Override
  public Field typeIn(Type.Struct input, Findings findings) {
    try {
      return expression.check(input);
    } catch (WeirException refusal) {
      findings.add(location, filledIn ? withoutText(refusal) : refusal);
      return Term.anything("");
    }
  }

  void checkCondition(Type.Struct input, Findings findings) {
    Type type = typeIn(input, findings).type();
    if (!type.equals(Type.BOOL) && !type.equals(Type.ANY)) {
      findings.add(
          location,
          Errors.SCHEMA_MISMATCH
              .because(
                  "a condition must be true or false, and this is " + Expression.describe(type))
              .with(ErrorField.REMEDY, "Compare it with something, as with == or >."));
    }
  }
}
