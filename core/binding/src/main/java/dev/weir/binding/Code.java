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

/** A piece of bytecode. Pieces are planned first, which may refuse, and emitted afterwards. */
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

  /** Calls the method of this name and number of parameters, which must be the only such. */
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

  /** Takes a reference from the stack. Only {@code otherwise} finds it there. */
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

  /** Looks at the reference on the stack, which both branches find there. */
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

  /** Runs {@code body}. What it throws is replaced by what {@code handler} makes of it. */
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
   * Runs one step for each field, and adds that field to a failure's path. The field's number is a
   * constant at each point, so compiled code spends nothing on it.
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
