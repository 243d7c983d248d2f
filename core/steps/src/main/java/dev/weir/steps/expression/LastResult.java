package dev.weir.steps.expression;

import java.lang.classfile.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Caches the last result of an expression that reads one top-level field. The records that {@code
 * explode} makes share their parent's values, so the same instance often comes many times in a row.
 */
final class LastResult {
  private @Nullable Object input = this;
  private @Nullable Object result;

  /** Emits an expression, behind a cache if it reads only one field. */
  static Operand emit(MethodEmitter code, ExprEmitter nodes, Expr root) {
    Expr field = onlyFieldOf(root);
    if (field == null) {
      return nodes.emit(root);
    }
    Label known = code.builder().newLabel();
    Operand value = nodes.emit(field);
    Operand last = code.pushState(LastResult.class, _ -> new LastResult()).save(LastResult.class);
    code.call(LastResult.class, "isFor", last, value).builder().ifne(known);
    code.call(LastResult.class, "keep", last, value, nodes.emit(root));
    code.builder().labelBinding(known);
    return code.call(LastResult.class, "result", last).save(Object.class);
  }

  @SuppressWarnings("ReferenceEquality") // Values never change, and comparing them costs more.
  boolean isFor(@Nullable Object value) {
    return value == input;
  }

  void keep(@Nullable Object value, @Nullable Object computed) {
    input = value;
    result = computed;
  }

  @Nullable Object result() {
    return result;
  }

  /** The field, if it is the call's only argument that is not constant. */
  private static @Nullable Expr onlyFieldOf(Expr root) {
    if (!(root instanceof Expr.Call call)) {
      return null;
    }
    List<Expr> inputs =
        call.arguments().stream().filter(each -> !(each instanceof Expr.Constant)).toList();
    if (inputs.size() != 1) {
      return null;
    }
    return inputs.getFirst() instanceof Expr.Select(Expr.Input _, _, _)
        ? inputs.getFirst()
        : onlyFieldOf(inputs.getFirst());
  }
}
