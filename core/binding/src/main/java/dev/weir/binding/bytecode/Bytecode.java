package dev.weir.binding.bytecode;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.function.IntPredicate;

/** Descriptors, calls and boxing, in terms of loaded classes. */
public final class Bytecode {
  private Bytecode() {}

  public static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  public static MethodTypeDesc signature(Class<?> result, Class<?>... parameters) {
    return MethodTypeDesc.ofDescriptor(
        MethodType.methodType(result, parameters).descriptorString());
  }

  /** Finds the only method with this name whose number of parameters is accepted. */
  public static Method method(Class<?> owner, String name, IntPredicate parameters) {
    for (Method method : owner.getDeclaredMethods()) {
      if (method.getName().equals(name)
          && !method.isSynthetic()
          && parameters.test(method.getParameterCount())) {
        return method;
      }
    }
    throw new IllegalArgumentException(owner.getName() + " has no method " + name);
  }

  public static void invoke(CodeBuilder code, Method method) {
    Class<?> owner = method.getDeclaringClass();
    Opcode onInstance = owner.isInterface() ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
    code.invoke(
        Modifier.isStatic(method.getModifiers()) ? Opcode.INVOKESTATIC : onInstance,
        describe(owner),
        method.getName(),
        signature(method.getReturnType(), method.getParameterTypes()),
        owner.isInterface());
  }

  /** The box of a primitive, and any other class as it is. */
  public static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  /** The primitive in a box, and any other class as it is. */
  public static Class<?> unboxed(Class<?> type) {
    return MethodType.methodType(type).unwrap().returnType();
  }

  /** Boxes the primitive on the stack. */
  public static void box(CodeBuilder code, Class<?> primitive) {
    Class<?> box = boxed(primitive);
    code.invokestatic(describe(box), "valueOf", signature(box, primitive));
  }

  /** Casts the reference on the stack to {@code box}, and takes its value as a primitive. */
  public static void unbox(CodeBuilder code, Class<?> box, Class<?> primitive) {
    code.checkcast(describe(box));
    code.invokevirtual(describe(box), primitive.getName() + "Value", signature(primitive));
  }
}
