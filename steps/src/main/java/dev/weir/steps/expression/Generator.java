package dev.weir.steps.expression;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Compiles an expression into a hidden subclass of {@link Evaluator}. Constants are its static
 * finals, and what changes as rows pass is in the fields of each instance.
 */
final class Generator {
  private Generator() {}

  /** Defines the class, and gives the maker of its instances. */
  static Function<Supplier<Meta>, Evaluator> compile(Node root) {
    Members members = new Members();
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    byte[] bytes =
        ClassFile.of(
                ClassFile.ClassHierarchyResolverOption.of(
                    ClassHierarchyResolver.ofClassLoading(lookup)))
            .build(Members.OWNER, type -> build(type, root, members));
    Class<?> compiled;
    try {
      compiled =
          lookup.defineHiddenClassWithClassData(bytes, members.constants(), true).lookupClass();
    } catch (IllegalAccessException e) {
      throw new LinkageError("Cannot define an expression's class", e);
    }
    return meta -> instantiate(compiled, members.newState(meta));
  }

  private static Evaluator instantiate(Class<?> compiled, Object state) {
    try {
      return (Evaluator) compiled.getDeclaredConstructor(Object[].class).newInstance(state);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make an evaluator", e);
    }
  }

  private static void build(ClassBuilder type, Node root, Members members) {
    MethodTypeDesc evaluate = Code.signature(Object.class, Row.class);
    type.withFlags(ClassFile.ACC_FINAL).withSuperclass(Code.describe(Evaluator.class));
    type.withMethodBody(
        "evaluate",
        evaluate,
        ClassFile.ACC_PUBLIC,
        builder -> emitEvaluate(new Code(builder, members), root));
    type.withMethodBody(
        "test",
        Code.signature(boolean.class, Row.class),
        ClassFile.ACC_PUBLIC,
        builder -> {
          Code code = new Code(builder, members);
          builder.aload(0).aload(1).invokevirtual(Members.OWNER, "evaluate", evaluate);
          code.pushConstant(root.path(), String.class);
          code.call(Failures.class, "requireBool");
          builder.ireturn();
        });
    members.declare(type);
  }

  private static void emitEvaluate(Code code, Node root) {
    code.guard(
        () -> {
          new NodeEmitter(code, root).emit(root).push(code, Object.class);
          code.builder().areturn();
        },
        () -> {
          code.call(Failures.class, "ofRecord");
          code.builder().athrow();
        });
  }
}
