package dev.weir.steps.expression;

import static java.lang.constant.ConstantDescs.CD_Object;

import dev.weir.api.source.Meta;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The method that is being generated. On its stack and in its locals, a value that is known to be a
 * {@code Long}, {@code Double} or {@code Boolean} is unboxed.
 */
record Code(CodeBuilder builder, Members members) {
  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  static MethodTypeDesc signature(Class<?> result, Class<?>... parameters) {
    return MethodTypeDesc.ofDescriptor(
        MethodType.methodType(result, parameters).descriptorString());
  }

  static Class<?> unboxed(Class<?> type) {
    boolean isUnboxed = type == Long.class || type == Double.class || type == Boolean.class;
    return isUnboxed ? MethodType.methodType(type).unwrap().returnType() : type;
  }

  static TypeKind kindOf(Class<?> type) {
    return TypeKind.from(unboxed(type)).asLoadable();
  }

  /** Calls the only method of this name. */
  void call(Class<?> owner, String name) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name) && !method.isSynthetic()) {
        call(method);
        return;
      }
    }
    throw new IllegalArgumentException(owner + " has no method " + name);
  }

  void call(Method method) {
    ClassDesc owner = describe(method.getDeclaringClass());
    MethodTypeDesc signature = signature(method.getReturnType(), method.getParameterTypes());
    if (Modifier.isStatic(method.getModifiers())) {
      builder.invokestatic(owner, method.getName(), signature);
    } else if (method.getDeclaringClass().isInterface()) {
      builder.invokeinterface(owner, method.getName(), signature);
    } else {
      builder.invokevirtual(owner, method.getName(), signature);
    }
  }

  /** Boxes, unboxes or casts the top of the stack, which must be of both classes. */
  void convert(Class<?> from, Class<?> to) {
    if (unboxed(from) != from) {
      if (from != to) {
        builder.invokestatic(describe(from), "valueOf", signature(from, unboxed(from)));
      }
    } else if (to != Object.class) {
      builder.checkcast(describe(to));
      if (unboxed(to) != to) {
        builder.invokevirtual(
            describe(to), unboxed(to).getName() + "Value", signature(unboxed(to)));
      }
    }
  }

  void pushConstant(@Nullable Object value, Class<?> as) {
    switch (value) {
      case null -> builder.aconst_null();
      case Long number when as == Long.class -> builder.loadConstant(number.longValue());
      case Double number when as == Double.class -> builder.loadConstant(number.doubleValue());
      case Boolean truth when as == Boolean.class -> builder.loadConstant(truth ? 1 : 0);
      default -> {
        members.pushConstant(builder, value);
        convert(Object.class, as);
      }
    }
  }

  void pushState(Class<?> type, Function<Supplier<Meta>, Object> maker) {
    members.pushState(builder, type, maker);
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

  /** Emits a body that does not run off its end, and then the handler of what it throws. */
  void guard(Runnable body, Runnable handler) {
    Label start = builder.newBoundLabel();
    body.run();
    Label end = builder.newBoundLabel();
    builder.exceptionCatch(start, end, end, describe(RuntimeException.class));
    handler.run();
  }
}
