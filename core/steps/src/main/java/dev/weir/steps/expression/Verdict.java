package dev.weir.steps.expression;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;

/**
 * Emits {@code &&}, {@code ||}, {@code all} and {@code exists}: one decisive condition settles the
 * result, and only if there is none does the first failure count.
 */
final class Verdict {
  private final Code code;
  private final boolean decisive;
  private final Operand.Local deferred;
  private final Label settled;

  Verdict(Code code, boolean decisive) {
    this.code = code;
    this.decisive = decisive;
    this.settled = code.builder().newLabel();
    code.builder().aconst_null();
    this.deferred = code.save(Object.class);
  }

  void consider(Runnable pushCondition) {
    CodeBuilder builder = code.builder();
    Label next = builder.newLabel();
    code.guard(
        () -> {
          pushCondition.run();
          (decisive ? builder.ifne(settled) : builder.ifeq(settled)).goto_(next);
        },
        () -> {
          deferred.push(code, Object.class);
          code.call(Failures.class, "defer");
          deferred.store(code, Object.class);
        });
    builder.labelBinding(next);
  }

  Operand finish() {
    Label end = code.builder().newLabel();
    deferred.push(code, Object.class);
    code.call(Failures.class, "throwDeferred");
    code.pushConstant(!decisive, Boolean.class);
    code.builder().goto_(end).labelBinding(settled);
    code.pushConstant(decisive, Boolean.class);
    code.builder().labelBinding(end);
    return code.save(Boolean.class);
  }
}
