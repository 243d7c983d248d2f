package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Compiles expressions into hidden classes. Constants become static final fields, and per-thread
 * caches become instance fields.
 */
final class ExpressionCompiler {
  private final HiddenClass hidden;
  private final List<Function<Supplier<Meta>, Object>> states = new ArrayList<>();

  private ExpressionCompiler(Class<?> base) {
    this.hidden = new HiddenClass(MethodHandles.lookup(), base);
  }

  static Function<Supplier<Meta>, Evaluator> compile(Expr root) {
    ExpressionCompiler compiler = new ExpressionCompiler(Evaluator.class);
    compiler.declareEvaluate(Object.class, code -> pushValue(code, root));
    Code test = compiler.emitting(code -> pushTest(code, root));
    compiler.hidden.publicMethod("test", test, boolean.class, Row.class);
    return compiler.define().andThen(Evaluator.class::cast);
  }

  static Function<Supplier<Meta>, EvaluatorGroup> compileGroup(List<Expr> roots) {
    ExpressionCompiler compiler = new ExpressionCompiler(EvaluatorGroup.class);
    compiler.declareEvaluate(Object[].class, code -> pushValues(code, roots));
    return compiler.define().andThen(EvaluatorGroup.class::cast);
  }

  private Function<Supplier<Meta>, Object> define() {
    Constructor<?> constructor = hidden.define();
    return meta ->
        HiddenClass.instantiate(
            constructor, states.stream().map(each -> each.apply(meta)).toList());
  }

  private Code emitting(Consumer<MethodEmitter> body) {
    return builder -> body.accept(new MethodEmitter(builder, hidden, this::addState));
  }

  private Code addState(Class<?> type, Function<Supplier<Meta>, Object> factory) {
    states.add(factory);
    return hidden.field(type);
  }

  private void declareEvaluate(Class<?> result, Consumer<MethodEmitter> pushResult) {
    Code handler = Code.call(Failures.class, "ofRecord", 1);
    Code body = Code.rethrowing(emitting(pushResult), RuntimeException.class, handler);
    hidden.publicMethod("evaluate", body, result, Row.class);
  }

  private static void pushTest(MethodEmitter code, Expr root) {
    code.builder().aload(0).aload(1);
    code.builder()
        .invokevirtual(code.hidden().self(), "evaluate", signature(Object.class, Row.class));
    code.call(Failures.class, "requireBool", new Operand.Constant(root.path()));
  }

  private static void pushValue(MethodEmitter code, Expr root) {
    new ExprEmitter(code, new FieldReads(code, List.of(root)), root)
        .emit(root)
        .push(code, Object.class);
  }

  /** Boxes first and allocates last, so that the JIT fills the array with plain stores. */
  private static void pushValues(MethodEmitter code, List<Expr> roots) {
    FieldReads reads = new FieldReads(code, roots);
    List<Operand> values = new ArrayList<>();
    for (Expr root : roots) {
      code.builder().aload(0).loadConstant(values.size());
      code.builder().putfield(describe(EvaluatorGroup.class), "current", ConstantDescs.CD_int);
      new ExprEmitter(code, reads, root).emit(root).push(code, Object.class);
      values.add(code.save(Object.class));
    }
    code.pushArray(values);
  }
}
