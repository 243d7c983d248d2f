package dev.weir.steps.expression;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.weir.api.source.Meta;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The fields of a generated class, and the code that fills them. */
final class Members {
  static final ClassDesc OWNER = ClassDesc.of("dev.weir.steps.expression.CompiledExpression");

  private record State(Class<?> type, Function<Supplier<Meta>, Object> maker) {}

  private final Class<?> superclass;
  private final List<Object> constants = new ArrayList<>();
  private final List<State> states = new ArrayList<>();

  Members(Class<?> superclass) {
    this.superclass = superclass;
  }

  /** Pushes a constant, as an {@code Object}. */
  void pushConstant(CodeBuilder code, Object value) {
    code.getstatic(OWNER, "constant" + constants.size(), CD_Object);
    constants.add(value);
  }

  /** Pushes an object of which each evaluator has its own. */
  void pushState(CodeBuilder code, Class<?> type, Function<Supplier<Meta>, Object> maker) {
    code.aload(0).getfield(OWNER, "state" + states.size(), Code.describe(type));
    states.add(new State(type, maker));
  }

  Object[] constants() {
    return constants.toArray();
  }

  /** The argument of the constructor. */
  Object[] newState(Supplier<Meta> meta) {
    return states.stream().map(state -> state.maker().apply(meta)).toArray();
  }

  void declare(ClassBuilder type) {
    for (int i = 0; i < constants.size(); i++) {
      type.withField("constant" + i, CD_Object, ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
    }
    for (int i = 0; i < states.size(); i++) {
      type.withField("state" + i, Code.describe(states.get(i).type()), ClassFile.ACC_FINAL);
    }
    type.withMethodBody(
        "<clinit>", Code.signature(void.class), ClassFile.ACC_STATIC, this::emitInitializer);
    type.withMethodBody(
        "<init>", Code.signature(void.class, Object[].class), 0, this::emitConstructor);
  }

  private void emitInitializer(CodeBuilder code) {
    ClassDesc handles = Code.describe(MethodHandles.class);
    ClassDesc array = Code.describe(Object[].class);
    code.invokestatic(handles, "lookup", Code.signature(MethodHandles.Lookup.class))
        .ldc("_")
        .ldc(array)
        .invokestatic(
            handles,
            "classData",
            Code.signature(Object.class, MethodHandles.Lookup.class, String.class, Class.class))
        .checkcast(array);
    for (int i = 0; i < constants.size(); i++) {
      code.dup().loadConstant(i).aaload().putstatic(OWNER, "constant" + i, CD_Object);
    }
    code.return_();
  }

  private void emitConstructor(CodeBuilder code) {
    code.aload(0).invokespecial(Code.describe(superclass), "<init>", Code.signature(void.class));
    for (int i = 0; i < states.size(); i++) {
      ClassDesc type = Code.describe(states.get(i).type());
      code.aload(0).aload(1).loadConstant(i).aaload().checkcast(type);
      code.putfield(OWNER, "state" + i, type);
    }
    code.return_();
  }
}
