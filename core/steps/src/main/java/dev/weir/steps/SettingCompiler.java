package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowFunction;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.FieldUses;
import dev.weir.yaml.Node;
import dev.weir.yaml.RowFunctionCompiler;
import org.jspecify.annotations.Nullable;

/** Compiles the expressions in a sink's settings. They see each row as it reaches the sink. */
public final class SettingCompiler implements RowFunctionCompiler {
  @Override
  public RowFunction compile(Node.Scalar source) {
    Formula formula =
        new Formula(source.text(), source.location(), source.filledIn(), new FieldUses());
    if (formula.expression().readsMeta()) {
      throw Errors.CONFIGURATION_INVALID
          .because("this expression sees the record's fields, and not meta")
          .with(ErrorField.REMEDY, "Put the value in a field with a set step, and name that here.");
    }
    return new Compiled(formula, source);
  }

  private record Compiled(Formula formula, Node.Scalar source) implements RowFunction {
    @Override
    public @Nullable Object apply(Row row) {
      return forOneThread().apply(row);
    }

    @Override
    public RowFunction forOneThread() {
      return formula.expression().newEvaluator(Action.NO_META)::evaluate;
    }

    @Override
    public void check(Type.Struct rows) {
      try {
        var _ = formula.expression().check(rows);
      } catch (WeirException refusal) {
        throw formula.redacted(refusal).with(ErrorField.SETTING, source.location().setting());
      }
    }
  }
}
