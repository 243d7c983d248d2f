package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.Expression;
import dev.weir.yaml.Location;

/** An expression, and where it is written. Its text may hold a secret, so no message quotes it. */
final class Formula implements Term {
  private final Expression expression;
  private final Location location;
  private final String letters;
  private final boolean filledIn;

  /** Throws a {@link WeirException} if the text is no expression. */
  Formula(String text, Location location, boolean filledIn) {
    try {
      this.expression = Expression.parse(text, filledIn);
    } catch (WeirException refusal) {
      throw filledIn ? withoutText(refusal) : refusal;
    }
    this.filledIn = filledIn;
    this.location = location;
    this.letters = Field.bindingName(text);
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

  int line() {
    return location.line();
  }

  /** A reference to the field, if the expression is nothing more than one. */
  Term simplified() {
    return expression
        .asField()
        .<Term>map(name -> new FieldReference(name, location, filledIn))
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
              .because("a condition must be true or false, and this is " + type)
              .with(ErrorField.REMEDY, "Compare it with something, as with == or >."));
    }
  }

  /** A field is read by its name, or through {@code record}. A false alarm only costs a copy. */
  @Override
  public boolean mayRead(String field) {
    return letters.contains(Field.bindingName(field)) || letters.contains("record");
  }
}
