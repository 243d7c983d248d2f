package dev.weir.steps.expression;

import java.lang.classfile.Label;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expression of one top-level field gave last. The records that {@code explode} makes share
 * their parent's values, so the same instance comes many times in a row.
 */
final class LastResult {
  private @Nullable Object input = this;
  private @Nullable Object result;

  /** Emits an expression, which is not evaluated again if it can be remembered. */
  static Operand emit(Code code, NodeEmitter nodes, Node root) {
    Node field = onlyFieldOf(root);
    if (field == null) {
      return nodes.emit(root);
    }
    Label known = code.builder().newLabel();
    Operand value = nodes.emit(field);
    code.pushState(LastResult.class, _ -> new LastResult());
    Operand last = code.save(LastResult.class);
    call(code, "isFor", last, value);
    code.builder().ifne(known);
    call(code, "keep", last, value, nodes.emit(root));
    code.builder().labelBinding(known);
    call(code, "result", last);
    return code.save(Object.class);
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

  /** The field, if the expression is a call with that, and otherwise constants, as arguments. */
  private static @Nullable Node onlyFieldOf(Node root) {
    if (!(root instanceof Node.Call call)) {
      return null;
    }
    List<Node> inputs =
        call.arguments().stream().filter(each -> !(each instanceof Node.Constant)).toList();
    if (inputs.size() != 1) {
      return null;
    }
    return inputs.getFirst() instanceof Node.Select(Node.Input _, _, _)
        ? inputs.getFirst()
        : onlyFieldOf(inputs.getFirst());
  }

  private static void call(Code code, String method, Operand... operands) {
    for (Operand operand : operands) {
      operand.push(code, Object.class);
    }
    code.call(LastResult.class, method);
  }
}
