package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.constant.ConstantDescs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Compiles expressions into hidden classes. Constants become static final fields, and per-thread
 * caches become instance fields.
 */
final class ExpressionCompiler {
  private ExpressionCompiler() {}

  static Function<Supplier<Meta>, Evaluator> compile(Expr root) {
    return define(
        Evaluator.class,
        (type, members) -> {
          declareEvaluate(type, members, Object.class, code -> pushValue(code, root));
          declareTest(type, members, root);
        });
  }

  static Function<Supplier<Meta>, EvaluatorGroup> compileGroup(List<Expr> roots) {
    return define(
        EvaluatorGroup.class,
        (type, members) ->
            declareEvaluate(type, members, Object[].class, code -> pushValues(code, roots)));
  }

  /** Defines a subclass, and returns a factory of its instances. */
  private static <T> Function<Supplier<Meta>, T> define(
      Class<T> base, BiConsumer<ClassBuilder, GeneratedMembers> methods) {
    GeneratedMembers members = new GeneratedMembers(base);
    return members.define(type -> methods.accept(type, members)).andThen(base::cast);
  }

  private static void declareEvaluate(
      ClassBuilder type,
      GeneratedMembers members,
      Class<?> result,
      Consumer<MethodEmitter> pushResult) {
    type.withMethodBody(
        "evaluate",
        signature(result, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          MethodEmitter code = new MethodEmitter(builder, members);
          code.tryCatch(
              () -> {
                pushResult.accept(code);
                builder.areturn();
              },
              () -> {
                code.call(Failures.class, "ofRecord");
                builder.athrow();
              });
        });
  }

  private static void declareTest(ClassBuilder type, GeneratedMembers members, Expr root) {
    type.withMethodBody(
        "test",
        signature(boolean.class, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          MethodEmitter code = new MethodEmitter(builder, members);
          builder.aload(0).aload(1);
          builder.invokevirtual(members.self(), "evaluate", signature(Object.class, Row.class));
          code.pushConstant(root.path(), String.class);
          code.call(Failures.class, "requireBool");
          builder.ireturn();
        });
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
      LastResult.emit(code, new ExprEmitter(code, reads, root), root).push(code, Object.class);
      values.add(code.save(Object.class));
    }
    code.pushArray(values);
  }
}
