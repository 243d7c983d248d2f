package dev.weir.steps.expression;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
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
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    byte[] bytes =
        ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofClassLoading(lookup)))
            .build(
                Members.OWNER,
                type -> {
                  type.withFlags(ClassFile.ACC_FINAL).withSuperclass(Code.describe(base));
                  methods.accept(type, members);
                  members.declare(type);
                });
    Class<?> compiled;
    try {
      compiled =
          lookup.defineHiddenClassWithClassData(bytes, members.constants(), true).lookupClass();
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot define an expression's class", e);
    }
    return meta -> base.cast(instantiate(compiled, members.newState(meta)));
  }

  private static Object instantiate(Class<?> compiled, Object state) {
    try {
      return compiled.getDeclaredConstructor(Object[].class).newInstance(state);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make an evaluator", e);
    }
  }

  private static void declareEvaluate(
      ClassBuilder type, Members members, Class<?> result, Consumer<Code> pushResult) {
    type.withMethodBody(
        "evaluate",
        Code.signature(result, Row.class),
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
        Code.signature(boolean.class, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          Code code = new Code(builder, members);
          builder.aload(0).aload(1);
          builder.invokevirtual(Members.OWNER, "evaluate", Code.signature(Object.class, Row.class));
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
      code.builder().putfield(Code.describe(EvaluatorGroup.class), "current", ConstantDescs.CD_int);
      LastResult.emit(code, new NodeEmitter(code, reads, root), root).push(code, Object.class);
      values.add(code.save(Object.class));
    }
    code.pushArray(values);
  }
}
