package dev.weir.binding.bytecode;

import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.function.IntPredicate;

/** Descriptors and boxes of loaded classes. */
public final class Bytecode {
  private Bytecode() {}

  public static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  public static MethodTypeDesc signature(Class<?> result, Class<?>... parameters) {
    return MethodTypeDesc.ofDescriptor(
        MethodType.methodType(result, parameters).descriptorString());
  }

  /** The box of a primitive, and any other class as it is. */
  public static Class<?> boxed(Class<?> type) {
    return type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
  }

  /** The primitive in a box, and any other class as it is. */
  public static Class<?> unboxed(Class<?> type) {
    return MethodType.methodType(type).unwrap().returnType();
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
}
