package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.constant.ConstantDescs.CD_Object;

import dev.weir.api.source.Meta;
import dev.weir.binding.bytecode.Bytecode;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Emits the body of one generated method. A value that is known to be a {@code Long}, {@code
 * Double} or {@code Boolean} stays unboxed on the stack and in locals.
 */
record MethodEmitter(CodeBuilder builder, GeneratedMembers members) {
  private static Class<?> unboxed(Class<?> type) {
    boolean isUnboxed = type == Long.class || type == Double.class || type == Boolean.class;
    return isUnboxed ? Bytecode.unboxed(type) : type;
  }

  static TypeKind kindOf(Class<?> type) {
    return TypeKind.from(unboxed(type)).asLoadable();
  }

  /** Calls the only method of this name. */
  void call(Class<?> owner, String name) {
    call(Bytecode.method(owner, name, _ -> true));
  }

  void call(Method method) {
    Bytecode.invoke(builder, method);
  }

  /** Boxes, unboxes or casts the top of the stack, which must be of both classes. */
  void convert(Class<?> from, Class<?> to) {
    if (unboxed(from) != from) {
      if (from != to) {
        Bytecode.box(builder, unboxed(from));
      }
    } else if (unboxed(to) != to) {
      Bytecode.unbox(builder, to, unboxed(to));
    } else if (to != Object.class) {
      builder.checkcast(describe(to));
    }
  }

  void pushConstant(@Nullable Object value, Class<?> as) {
    switch (value) {
      case null -> {
        // The verifier checks types even in a branch that null never reaches.
        builder.aconst_null();
        convert(Object.class, as);
      }
      case Long number when as == Long.class -> builder.loadConstant(number.longValue());
      case Double number when as == Double.class -> builder.loadConstant(number.doubleValue());
      case Boolean truth when as == Boolean.class -> builder.loadConstant(truth ? 1 : 0);
      default -> {
        members.pushConstant(builder, value);
        convert(Object.class, as);
      }
    }
  }

  void pushState(Class<?> type, Function<Supplier<Meta>, Object> factory) {
    members.pushState(builder, type, factory);
  }

  void pushArray(List<Operand> elements) {
    builder.loadConstant(elements.size()).anewarray(CD_Object);
    for (int i = 0; i < elements.size(); i++) {
      builder.dup().loadConstant(i);
      elements.get(i).push(this, Object.class);
      builder.aastore();
    }
  }

  Operand.Local newLocal(Class<?> type) {
    return new Operand.Local(type, builder.allocateLocal(kindOf(type)));
  }

  /** Moves the top of the stack into a new local. */
  Operand.Local save(Class<?> type) {
    Operand.Local local = newLocal(type);
    local.store(this, type);
    return local;
  }

  /** Emits a try block and its catch block. The body must end with a jump or a return. */
  void tryCatch(Runnable body, Runnable handler) {
    Label start = builder.newBoundLabel();
    body.run();
    Label end = builder.newBoundLabel();
    builder.exceptionCatch(start, end, end, describe(RuntimeException.class));
    handler.run();
  }
}
