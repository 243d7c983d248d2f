package dev.weir.binding;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;

import dev.weir.api.error.WeirException;
import dev.weir.binding.bytecode.Bytecode;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.util.List;

/**
 * A fragment of bytecode. Generators first build all fragments, which may throw for a type
 * mismatch, and only then emit them.
 */
@FunctionalInterface
interface Code {
  Code NOTHING = _ -> {};

  void emit(CodeBuilder code);

  static Code of(Code... pieces) {
    return of(List.of(pieces));
  }

  static Code of(List<Code> pieces) {
    return code -> {
      for (Code piece : pieces) {
        piece.emit(code);
      }
    };
  }

  /** Calls the only method with this name and number of parameters. */
  static Code call(Class<?> owner, String name, int parameters) {
    Method method = Bytecode.method(owner, name, count -> count == parameters);
    return code -> Bytecode.invoke(code, method);
  }

  /** Calls the method handle that is on the stack, under its arguments. */
  static Code invokeExact(MethodType type) {
    return code ->
        code.invokevirtual(CD_MethodHandle, "invokeExact", type.describeConstable().orElseThrow());
  }

  static Code cast(Class<?> type) {
    return code -> code.checkcast(describe(type));
  }

  /** Throws what {@code failure} leaves on the stack. */
  static Code throwing(Code failure) {
    return of(failure, CodeBuilder::athrow);
  }

  /**
   * Branches on whether the reference on the stack is null. It stays on the stack only for {@code
   * otherwise}.
   */
  static Code ifNull(Code then, Code otherwise) {
    return code -> {
      Label present = code.newLabel();
      Label end = code.newLabel();
      code.dup().ifnonnull(present).pop();
      then.emit(code);
      code.goto_(end).labelBinding(present);
      otherwise.emit(code);
      code.labelBinding(end);
    };
  }

  /** Branches on the class of the reference on the stack, which stays there for both branches. */
  static Code ifInstance(Class<?> type, Code then, Code otherwise) {
    return code -> {
      Label other = code.newLabel();
      Label end = code.newLabel();
      code.dup().instanceOf(describe(type)).ifeq(other);
      then.emit(code);
      code.goto_(end).labelBinding(other);
      otherwise.emit(code);
      code.labelBinding(end);
    };
  }

  /**
   * Runs {@code body}. If that throws, {@code handler} converts the exception, and the result is
   * thrown.
   */
  static Code rethrowing(Code body, Class<? extends Throwable> caught, Code handler) {
    return code -> {
      Label start = code.newBoundLabel();
      body.emit(code);
      Label end = code.newBoundLabel();
      Label after = code.newLabel();
      code.goto_(after);
      code.exceptionCatch(start, end, code.newBoundLabel(), describe(caught));
      handler.emit(code);
      code.athrow().labelBinding(after);
    };
  }

  /**
   * Runs one step for each field, and adds the failing field's name to an exception's path. The
   * field's number is a constant at each point, so it costs nothing once the JIT has compiled it.
   *
   * @param names loads the fields' names
   */
  static Code eachField(List<Code> steps, Code names) {
    if (steps.isEmpty()) {
      return NOTHING;
    }
    return code -> {
      int field = code.allocateLocal(TypeKind.INT);
      code.iconst_0().istore(field);
      Code body =
          _ -> {
            for (int i = 0; i < steps.size(); i++) {
              code.loadConstant(i).istore(field);
              steps.get(i).emit(code);
            }
          };
      Code handler = of(names, _ -> code.iload(field), call(Glue.class, "within", 3));
      rethrowing(body, WeirException.class, handler).emit(code);
    };
  }
}
