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
 * Compiles expressions into hidden classes. Constants are their static finals, and what changes as
 * rows pass is in the fields of each instance.
 */
final class Generator {
  private Generator() {}

  static Function<Supplier<Meta>, Evaluator> compile(Node root) {
    return define(
        Evaluator.class,
        (type, members) -> {
          declareEvaluate(type, members, Object.class, code -> pushValue(code, root));
          declareTest(type, members, root);
        });
  }

  static Function<Supplier<Meta>, EvaluatorGroup> compileGroup(List<Node> roots) {
    return define(
        EvaluatorGroup.class,
        (type, members) ->
            declareEvaluate(type, members, Object[].class, code -> pushValues(code, roots)));
  }

  /** Defines a subclass, and gives the maker of its instances. */
  private static <T> Function<Supplier<Meta>, T> define(
      Class<T> base, BiConsumer<ClassBuilder, Members> methods) {
    Members members = new Members(base);
    return members.define(type -> methods.accept(type, members)).andThen(base::cast);
  }

  private static void declareEvaluate(
      ClassBuilder type, Members members, Class<?> result, Consumer<Code> pushResult) {
    type.withMethodBody(
        "evaluate",
        signature(result, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          Code code = new Code(builder, members);
          code.guard(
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

  private static void declareTest(ClassBuilder type, Members members, Node root) {
    type.withMethodBody(
        "test",
        signature(boolean.class, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          Code code = new Code(builder, members);
          builder.aload(0).aload(1);
          builder.invokevirtual(members.self(), "evaluate", signature(Object.class, Row.class));
          code.pushConstant(root.path(), String.class);
          code.call(Failures.class, "requireBool");
          builder.ireturn();
        });
  }

  private static void pushValue(Code code, Node root) {
    new NodeEmitter(code, new FieldReads(code, List.of(root)), root)
        .emit(root)
        .push(code, Object.class);
  }

  /** Boxes first and allocates last, so that the JIT fills the array with plain stores. */
  private static void pushValues(Code code, List<Node> roots) {
    FieldReads reads = new FieldReads(code, roots);
    List<Operand> values = new ArrayList<>();
    for (Node root : roots) {
      code.builder().aload(0).loadConstant(values.size());
      code.builder().putfield(describe(EvaluatorGroup.class), "current", ConstantDescs.CD_int);
      LastResult.emit(code, new NodeEmitter(code, reads, root), root).push(code, Object.class);
      values.add(code.save(Object.class));
    }
    code.pushArray(values);
  }
}
