package dev.weir.steps.expression;

import java.util.Set;

/** Cuts a condition down to what a change's table and operation can decide, with no record. */
final class ChangeScope {
  private static final Set<Node> KNOWN =
      Set.of(new Node.MetaField("table"), new Node.MetaField("operation"));

  private ChangeScope() {}

  /** A condition that is false only where {@code condition} is false for every record. */
  static Node of(Node condition) {
    if (isDecidable(condition)) {
      return condition;
    }
    return switch (condition) {
      case Node.Logic logic ->
          new Node.Logic(logic.decisive(), logic.operands().stream().map(ChangeScope::of).toList());
      case Node.Conditional choice when isDecidable(choice.condition()) ->
          new Node.Conditional(choice.condition(), of(choice.whenTrue()), of(choice.whenFalse()));
      default -> new Node.Constant(true);
    };
  }

  private static boolean isDecidable(Node node) {
    return node.withDescendants()
        .noneMatch(
            part ->
                part instanceof Node.Input
                    || (part instanceof Node.MetaField && !KNOWN.contains(part)));
  }
}
