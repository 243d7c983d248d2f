package dev.weir.steps.expression;

import java.util.Set;
import java.util.function.Predicate;

/** Cuts a condition down to what can be decided with no record: for a delete, or a tombstone. */
final class ChangeScope {
  private static final Set<Node> KNOWN =
      Set.of(new Node.MetaField("table"), new Node.MetaField("operation"));

  /** Knows a change's table and operation. */
  static final ChangeScope OF_CHANGE = new ChangeScope(KNOWN::contains);

  /** Knows all of {@code meta}. */
  static final ChangeScope OF_TOMBSTONE = new ChangeScope(_ -> true);

  private final Predicate<Node> isKnownMeta;

  private ChangeScope(Predicate<Node> isKnownMeta) {
    this.isKnownMeta = isKnownMeta;
  }

  /** A condition that is false only where {@code condition} is false for every record. */
  Node of(Node condition) {
    if (isDecidable(condition)) {
      return condition;
    }
    return switch (condition) {
      case Node.Logic logic ->
          new Node.Logic(logic.decisive(), logic.operands().stream().map(this::of).toList());
      case Node.Conditional choice when isDecidable(choice.condition()) ->
          new Node.Conditional(choice.condition(), of(choice.whenTrue()), of(choice.whenFalse()));
      default -> new Node.Constant(true);
    };
  }

  private boolean isDecidable(Node node) {
    return node.withDescendants()
        .noneMatch(
            part ->
                part instanceof Node.Input
                    || (part instanceof Node.MetaField && !isKnownMeta.test(part)));
  }
}
