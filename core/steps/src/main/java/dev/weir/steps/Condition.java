package dev.weir.steps;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Type;
import dev.weir.binding.fused.FusedRow;
import dev.weir.steps.expression.Evaluator;
import dev.weir.steps.expression.Expression;
import dev.weir.steps.expression.FusedExpressions;
import java.util.List;
import java.util.function.Supplier;

/** The steps that test a record and leave it as it is. */
sealed interface Condition extends Action.Fusible {
  Formula formula();

  @Override
  default Type.Struct check(Type.Struct input, StageProblems problems) {
    formula().checkCondition(input, problems);
    return input;
  }

  /** Drops a record for which the condition is false. */
  record Filter(Formula formula) implements Condition {
    @Override
    public Operation newOperation(Supplier<Meta> meta) {
      Expression condition = formula.expression();
      return new Operation.Keep(MetaFilter.of(condition.newEvaluator(meta), condition));
    }

    @Override
    public FusedRow fuse(FusedExpressions code, FusedRow input) {
      code.pushCondition(formula.expression(), input);
      code.method().keepIf();
      return input;
    }
  }

  /** Fails a record for which the condition is false. */
  record Check(Formula formula) implements Condition {
    @Override
    public Operation newOperation(Supplier<Meta> meta) {
      Evaluator evaluator = formula.expression().newEvaluator(meta);
      // The expression is not quoted, as a secret may have been filled into it.
      String reason = "the condition on line " + formula.line() + " of the pipeline file is false";
      List<String> names = formula.expression().fieldsRead();
      String fields = names.isEmpty() ? null : String.join(", ", names);
      return new Operation.Change(
          row -> {
            if (!evaluator.test(row)) {
              throw Errors.CHECK_FAILED.because(reason).with(ErrorField.FIELD, fields);
            }
            return row;
          });
    }

    @Override
    public FusedRow fuse(FusedExpressions code, FusedRow input) {
      code.pushCondition(formula.expression(), input);
      code.method().require();
      return input;
    }
  }
}
