package dev.weir.binding.bytecode;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Bytecode.signature;
import static java.lang.constant.ConstantDescs.CD_Object;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A fragment of bytecode. Generators first build all fragments, which may throw for a type
 * mismatch, and only then emit them.
 */
@FunctionalInterface
public interface Code {
  Code NOTHING = _ -> {};
  Code THIS = code -> code.aload(0);

  /** The first argument of an instance method. */
  Code ARGUMENT = code -> code.aload(1);

  /**
   * Padding that stops HotSpot from inlining a method: its limit is 325 bytes, and there is no
   * public annotation for it.
   */
  Code TOO_LONG_TO_INLINE = code -> IntStream.range(0, 326).forEach(_ -> code.nop());

  void emit(CodeBuilder code);

  static Code of(Code... pieces) {
    return of(List.of(pieces));
  }

  static Code of(List<Code> pieces) {
    return code -> pieces.forEach(piece -> piece.emit(code));
  }

  /** Calls the only method with this name and number of parameters. */
  static Code call(Class<?> owner, String name, int parameters) {
    return call(Bytecode.method(owner, name, count -> count == parameters));
  }

  static Code call(Method method) {
    Class<?> owner = method.getDeclaringClass();
    Opcode onInstance = owner.isInterface() ? Opcode.INVOKEINTERFACE : Opcode.INVOKEVIRTUAL;
    Opcode opcode = Modifier.isStatic(method.getModifiers()) ? Opcode.INVOKESTATIC : onInstance;
    MethodTypeDesc type = signature(method.getReturnType(), method.getParameterTypes());
    return code ->
        code.invoke(opcode, describe(owner), method.getName(), type, owner.isInterface());
  }

  /** Boxes a primitive, and does nothing for a reference. */
  static Code box(Class<?> type) {
    Class<?> box = Bytecode.boxed(type);
    return box == type
        ? NOTHING
        : code -> code.invokestatic(describe(box), "valueOf", signature(box, type));
  }

  /** Unboxes to a primitive, and does nothing for a reference. */
  static Code unbox(Class<?> type) {
    return type.isPrimitive() ? unbox(Bytecode.boxed(type), type) : NOTHING;
  }

  static Code unbox(Class<?> box, Class<?> primitive) {
    String method = primitive.getName() + "Value";
    return of(cast(box), code -> code.invokevirtual(describe(box), method, signature(primitive)));
  }

  /** Leaves a new {@code Object[]} of the elements on the stack. */
  static Code array(List<Code> elements) {
    return code -> {
      code.loadConstant(elements.size()).anewarray(CD_Object);
      for (int i = 0; i < elements.size(); i++) {
        elements.get(i).emit(code.dup().loadConstant(i));
        code.aastore();
      }
    };
  }

  static Code cast(Class<?> type) {
    return code -> code.checkcast(describe(type));
  }

  /** Throws what {@code failure} leaves on the stack. */
  static Code throwing(Code failure) {
    return of(failure, CodeBuilder::athrow);
  }

  /** Branches on whether a reference is null. It stays on the stack only for {@code otherwise}. */
  static Code ifNull(Code then, Code otherwise) {
    return code ->
        code.dup().ifThenElse(Opcode.IFNULL, block -> then.emit(block.pop()), otherwise::emit);
  }

  /** Branches on the class of the reference on the stack, which stays there for both branches. */
  static Code ifInstance(Class<?> type, Code then, Code otherwise) {
    return code -> code.dup().instanceOf(describe(type)).ifThenElse(then::emit, otherwise::emit);
  }

  /** Runs {@code body}, and throws what {@code handler} makes of its exception. */
  static Code rethrowing(Code body, Class<? extends Throwable> caught, Code handler) {
    return code ->
        code.trying(
            body::emit, catches -> catches.catching(describe(caught), throwing(handler)::emit));
  }
}
