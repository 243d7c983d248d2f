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
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Emits one step's expressions into a fused method. They are emitted as for rows, with the same
 * overloads and functions; only the fields come from the tape.
 */
public final class FusedExpressions {
  private final FusedMethod method;
  private final MethodEmitter code;
  private final String step;

  public FusedExpressions(FusedMethod method, Supplier<Meta> meta, String step) {
    this.method = method;
    this.step = step;
    this.code =
        new MethodEmitter(
            method.builder(),
            method.hidden(),
            (type, factory) -> method.hidden().constant(type, factory.apply(meta)));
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
    emitterOf(expression, row).pushCondition(expression.root());
  }

  /** The result, which is never absent. */
  public Value evaluate(Expression expression, FusedRow row) {
    Supplier<Value> result =
        () -> emitterOf(expression, row).emit(expression.root()).toValue(code).orNull();
    List<FieldUse> reads = expression.topLevelReads().toList();
    boolean isOfParent =
        !(expression.root() instanceof Expr.Select)
            && !reads.isEmpty()
            && reads.stream()
                .allMatch(use -> method.isInherited(row.valueAt(use.findIn(row.names()))));
    return isOfParent ? method.oncePerParent(result) : result.get();
  }

  /** Applies a function that gives values of this class. Null stays null, and absent absent. */
  public Value convert(Value value, Function<Object, Object> function, Class<?> result) {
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
    Class<?> type = Row.class.equals(result) ? Map.class : result;
    code.convert(Object.class, type);
    converted.assign(code.save(type).toValue(code));
    builder.labelBinding(end);
    return converted.value();
  }

  private ExprEmitter emitterOf(Expression expression, FusedRow row) {
    return new ExprEmitter(code, new TapeFields(method, code, row, step), expression.root());
  }
}
