package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;

import dev.weir.api.source.Meta;
import dev.weir.binding.bytecode.Bytecode;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Emits the body of one generated method. A value that is known to be a {@code Long}, {@code
 * Double} or {@code Boolean} stays unboxed on the stack and in locals.
 */
record MethodEmitter(CodeBuilder builder, HiddenClass hidden, States states) {
  /** Keeps the objects that each thread's code has for itself, such as caches. */
  interface States {
    /** Returns the code that loads the object which {@code factory} makes. */
    Code add(Class<?> type, Function<Supplier<Meta>, Object> factory);
  }

  private static Class<?> unboxed(Class<?> type) {
    boolean isUnboxed = type == Long.class || type == Double.class || type == Boolean.class;
    return isUnboxed ? Bytecode.unboxed(type) : type;
  }

  static TypeKind kindOf(Class<?> type) {
    return TypeKind.from(unboxed(type)).asLoadable();
  }

  /** Calls the only method of this name. Operands before {@code last} are on the stack already. */
  MethodEmitter call(Class<?> owner, String name, Operand... last) {
    Method method = Bytecode.method(owner, name, _ -> true);
    List<Class<?>> types =
        Stream.concat(Stream.of(owner), Stream.of(method.getParameterTypes())).toList();
    for (int i = 0; i < last.length; i++) {
      last[i].push(this, Bytecode.boxed(types.get(types.size() - last.length + i)));
    }
    call(method);
    return this;
  }

  void call(Method method) {
    Code.call(method).emit(builder);
  }

  /** Boxes, unboxes or casts the top of the stack, which must be of both classes. */
  void convert(Class<?> from, Class<?> to) {
    if (unboxed(from) != from) {
      if (from != to) {
        Code.box(unboxed(from)).emit(builder);
      }
    } else if (unboxed(to) != to) {
      Code.unbox(unboxed(to)).emit(builder);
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
        hidden.constant(Object.class, value).emit(builder);
        convert(Object.class, as);
      }
    }
  }

  /** Pushes an object that {@code factory} makes for each thread. */
  MethodEmitter pushState(Class<?> type, Function<Supplier<Meta>, Object> factory) {
    states.add(type, factory).emit(builder);
    return this;
  }

  MethodEmitter pushArray(List<Operand> elements) {
    Code.array(elements.stream().<Code>map(each -> _ -> each.push(this, Object.class)).toList())
        .emit(builder);
    return this;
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
}
