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
  /** Together they must stay small enough for the JIT to compile, with all that they call. */
  private static final int MAX_NODES = 80;

  private static final int MAX_CALLS = 12;

  /** The expression at work. */
  int current;

  EvaluatorGroup() {}

  /** Compiles expressions into as few groups as it can, and gives the maker of a thread's own. */
  public static Function<Supplier<Meta>, EvaluatorGroup[]> compile(List<Expression> expressions) {
    List<List<Node>> groups = new ArrayList<>();
    List<Node> nodes = new ArrayList<>();
    for (Expression expression : expressions) {
      List<Node> own = expression.root().withDescendants().toList();
      nodes.addAll(own);
      if (groups.isEmpty() || isTooMany(nodes)) {
        groups.add(new ArrayList<>());
        nodes = new ArrayList<>(own);
      }
      groups.getLast().add(expression.root());
    }
    List<Function<Supplier<Meta>, EvaluatorGroup>> makers =
        groups.stream().map(Generator::compileGroup).toList();
    return meta -> makers.stream().map(maker -> maker.apply(meta)).toArray(EvaluatorGroup[]::new);
  }

  /** A new array of the results, in order. */
  public abstract @Nullable Object[] evaluate(Row row);

  /** After a failure: the index of the expression that failed. */
  public final int failed() {
    return current;
  }

  private static boolean isTooMany(List<Node> nodes) {
    return nodes.size() > MAX_NODES
        || nodes.stream().filter(Node.Call.class::isInstance).count() > MAX_CALLS;
  }
}
