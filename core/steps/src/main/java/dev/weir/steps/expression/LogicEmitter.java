package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.describe;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;

/**
 * Emits {@code &&}, {@code ||}, {@code all} and {@code exists}. As in CEL, an operand with the
 * decisive value decides the result even if others fail. Without one, the first failure is thrown.
 */
final class LogicEmitter {
  private final MethodEmitter code;
  private final boolean decisive;
  private final Operand.Local deferred;
  private final Label decided;

  LogicEmitter(MethodEmitter code, boolean decisive) {
    this.code = code;
    this.decisive = decisive;
    this.decided = code.builder().newLabel();
    code.builder().aconst_null();
    this.deferred = code.save(Object.class);
  }

  void addOperand(Runnable pushCondition) {
    CodeBuilder builder = code.builder();
    Label next = builder.newLabel();
    Label start = builder.newBoundLabel();
    pushCondition.run();
    (decisive ? builder.ifne(decided) : builder.ifeq(decided)).goto_(next);
    Label handler = builder.newBoundLabel();
    builder.exceptionCatch(start, handler, handler, describe(RuntimeException.class));
    code.call(Failures.class, "defer", deferred);
    deferred.store(code, Object.class);
    builder.labelBinding(next);
  }

  Operand finish() {
    Label end = code.builder().newLabel();
    code.call(Failures.class, "throwDeferred", deferred);
    code.pushConstant(!decisive, Boolean.class);
    code.builder().goto_(end).labelBinding(decided);
    code.pushConstant(decisive, Boolean.class);
    code.builder().labelBinding(end);
    return code.save(Boolean.class);
  }
}
