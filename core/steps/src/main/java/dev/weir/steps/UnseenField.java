package dev.weir.steps;

import dev.weir.api.type.Row;
import dev.weir.steps.expression.FieldUse;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A field that a step or a sink's {@code when} looked for, and that no record had. It is safe to
 * print: the only name from the data that it holds is {@code nearest}, which nearly matches one in
 * the file.
 *
 * @param field its path, such as {@code event.unit}
 * @param mayBeText whether it is a lone word in an expression, and so may be text without quotes
 */
public record UnseenField(String stage, String field, @Nullable String nearest, boolean mayBeText) {

  static List<UnseenField> among(String stage, Stream<FieldUse> uses, boolean inExpressions) {
    return uses.filter(FieldUse::isUnseen)
        .map(
            use ->
                new UnseenField(
                    stage,
                    use.hidden()
                        ? "the field that a variable names (as text, it is '${VAR}')"
                        : use.path(),
                    use.nearest(),
                    inExpressions && use.path().equals(use.name()) && !use.isTested()))
        .distinct()
        .toList();
  }

  /** The form for JSON. */
  public Row toRow() {
    return Row.of("stage", stage, "field", field, "nearest", nearest);
  }

  /** The message for users. */
  public String sentence() {
    String fact = stage + " looks for " + field + ", which no record had.";
    if (nearest != null) {
      return fact + " Did you mean " + nearest + "?";
    }
    return mayBeText
        ? fact
            + " If it is text, write '%1$s', or \"'%1$s'\" as a whole YAML value.".formatted(field)
        : fact;
  }
}
