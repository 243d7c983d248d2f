package dev.weir.steps.expression;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.fused.FusedMethod;
import dev.weir.binding.fused.FusedRow;
import dev.weir.binding.fused.Value;
import dev.weir.binding.fused.Variable;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Emits one step's expressions into a fused method. They are emitted as for rows, with the same
 * overloads and functions; only the fields come from the tape.
 */
public final class FusedExpressions {
  private final FusedMethod method;
  private final Supplier<Meta> meta;
  private final String step;

  public FusedExpressions(FusedMethod method, Supplier<Meta> meta, String step) {
    this.method = method;
    this.meta = meta;
    this.step = step;
  }

  /** Gives a generated class access to the functions. */
  public static MethodHandles.Lookup lookup() {
    return MethodHandles.lookup();
  }

  public FusedMethod method() {
    return method;
  }

  /** Pushes the result of an expression that must be a bool. */
  public void pushCondition(Expression expression, FusedRow row) {
    Value result =
        compute(
            expression,
            row,
            (code, nodes) -> {
              nodes.pushCondition(expression.root());
              return code.save(Boolean.class);
            });
    result.as(Boolean.class).emit(method.builder());
  }

  /** The result, which is never absent. */
  public Value evaluate(Expression expression, FusedRow row) {
    if (isPath(expression.root())) {
      // A path takes little code, and a struct or a list at its end must keep its place.
      MethodEmitter code = emitterOf(method);
      return nodesOf(expression, row, method, code).emit(expression.root()).toValue(code).orNull();
    }
    return compute(expression, row, (_, nodes) -> nodes.emit(expression.root()));
  }

  private static boolean isPath(Expr node) {
    return node instanceof Expr.Input
        || (node instanceof Expr.Select select && isPath(select.operand()));
  }

  private Value compute(
      Expression expression, FusedRow row, BiFunction<MethodEmitter, ExprEmitter, Operand> body) {
    int[] read =
        expression
            .topLevelReads()
            .mapToInt(use -> use.findIn(row.names()))
            .filter(index -> index >= 0)
            .distinct()
            .toArray();
    return method.compute(
        (int) expression.root().withDescendants().filter(node -> !isPath(node)).count(),
        IntStream.of(read).mapToObj(row::valueAt).toList(),
        (within, inputs) -> {
          List<Value> values = new ArrayList<>(row.values());
          IntStream.range(0, read.length).forEach(i -> values.set(read[i], inputs.get(i)));
          MethodEmitter code = emitterOf(within);
          ExprEmitter nodes = nodesOf(expression, row.with(row.names(), values), within, code);
          return body.apply(code, nodes).toValue(code).orNull();
        });
  }

  /** Applies a function that gives values of this class. Null stays null, and absent absent. */
  public Value convert(Value value, Function<Object, Object> function, Class<?> result) {
    Class<?> type = result == Row.class ? Map.class : result;
    return method.compute(
        2,
        List.of(value),
        (within, inputs) -> convert(emitterOf(within), inputs.getFirst(), function, type));
  }

  private static Value convert(
      MethodEmitter code, Value value, Function<Object, Object> function, Class<?> type) {
    CodeBuilder builder = code.builder();
    Variable converted = new Variable(builder);
    Label present = builder.newLabel();
    Label end = builder.newLabel();
    value.isNull().emit(builder);
    builder.ifeq(present);
    converted.assign(value.ifNull());
    builder.goto_(end).labelBinding(present);
    code.pushConstant(function, Function.class);
    Code.of(value.as(Object.class), Code.call(Function.class, "apply", 1)).emit(builder);
    code.convert(Object.class, type);
    converted.assign(code.save(type).toValue(code));
    builder.labelBinding(end);
    return converted.value();
  }

  private MethodEmitter emitterOf(FusedMethod within) {
    return new MethodEmitter(
        within.builder(),
        within.hidden(),
        (type, factory) -> within.hidden().constant(type, factory.apply(meta)));
  }

  private ExprEmitter nodesOf(
      Expression expression, FusedRow row, FusedMethod within, MethodEmitter code) {
    return new ExprEmitter(code, new TapeFields(within, code, row, step), expression.root());
  }
}
