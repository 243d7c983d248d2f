package dev.weir.steps.expression;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evaluates several expressions over one row, in one method. Otherwise as {@link Evaluator}. */
public abstract class EvaluatorGroup {
  /** A group must stay small enough for the JIT to compile it and inline its calls. */
  private static final int MAX_NODES = 80;

  private static final int MAX_CALLS = 12;

  /** The index of the expression being evaluated. Generated code sets it. */
  int current;

  EvaluatorGroup() {}

  /** Compiles as few groups as possible, and returns a factory of each thread's instances. */
  public static Function<Supplier<Meta>, EvaluatorGroup[]> compile(List<Expression> expressions) {
    List<List<Expr>> groups = new ArrayList<>();
    List<Expr> nodes = new ArrayList<>();
    for (Expression expression : expressions) {
      List<Expr> own = expression.root().withDescendants().toList();
      nodes.addAll(own);
      if (groups.isEmpty() || isTooMany(nodes)) {
        groups.add(new ArrayList<>());
        nodes = new ArrayList<>(own);
      }
      groups.getLast().add(expression.root());
    }
    List<Function<Supplier<Meta>, EvaluatorGroup>> factories =
        groups.stream().map(ExpressionCompiler::compileGroup).toList();
    return meta ->
        factories.stream().map(factory -> factory.apply(meta)).toArray(EvaluatorGroup[]::new);
  }

  /** A new array of the results, in order. */
  public abstract @Nullable Object[] evaluate(Row row);

  /** After a failure: the index of the expression that failed. */
  public final int failed() {
    return current;
  }

  private static boolean isTooMany(List<Expr> nodes) {
    return nodes.size() > MAX_NODES
        || nodes.stream().filter(Expr.Call.class::isInstance).count() > MAX_CALLS;
  }
}
