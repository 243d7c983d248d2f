package dev.weir.steps.expression;

import java.util.Set;
import java.util.function.Predicate;

/** Reduces a condition to the part that needs no record, for a delete or a tombstone. */
record MetaCondition(Predicate<Expr> isKnownMeta) {
  private static final Set<Expr> KNOWN =
      Set.of(new Expr.MetaField("table"), new Expr.MetaField("operation"));

  /** Only {@code meta.table} and {@code meta.operation} are available. */
  static final MetaCondition OF_CHANGE = new MetaCondition(KNOWN::contains);

  /** All of {@code meta} is available. */
  static final MetaCondition OF_TOMBSTONE = new MetaCondition(_ -> true);

  /** A condition that is false only where {@code condition} is false for every record. */
  Expr of(Expr condition) {
    if (isDecidable(condition)) {
      return condition;
    }
    return switch (condition) {
      case Expr.Logic logic ->
          new Expr.Logic(logic.decisive(), logic.operands().stream().map(this::of).toList());
      case Expr.Conditional choice when isDecidable(choice.condition()) ->
          new Expr.Conditional(choice.condition(), of(choice.whenTrue()), of(choice.whenFalse()));
      default -> new Expr.Constant(true);
    };
  }

  private boolean isDecidable(Expr node) {
    return node.withDescendants()
        .noneMatch(
            part ->
                part instanceof Expr.Input
                    || (part instanceof Expr.MetaField && !isKnownMeta.test(part)));
  }
}
