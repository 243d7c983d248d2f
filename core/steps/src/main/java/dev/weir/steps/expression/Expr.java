package dev.weir.steps.expression;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One construct of an expression, with its macros recognised and its functions found. */
sealed interface Expr {
  /** The path of the field that this reads, such as {@code event.unit}, if it is a field. */
  default @Nullable String path() {
    return null;
  }

  default Stream<Expr> withDescendants() {
    List<Expr> children =
        switch (this) {
          case Constant _, Input _, MetaField _, Variable _ -> List.of();
          case Select select -> List.of(select.operand());
          case Has has -> List.of(has.field());
          case Call call -> call.arguments();
          case Logic logic -> logic.operands();
          case Conditional choice ->
              List.of(choice.condition(), choice.whenTrue(), choice.whenFalse());
          case ListOf list -> list.elements();
          case MapOf map -> map.keysAndValues();
          case Loop loop -> List.of(loop.range(), loop.condition(), loop.result());
        };
    return Stream.concat(Stream.of(this), children.stream().flatMap(Expr::withDescendants));
  }

  record Constant(@Nullable Object value) implements Expr {}

  /** The record itself. */
  record Input() implements Expr {}

  /** One field of {@code meta}, or all of them. */
  record MetaField(@Nullable String name) implements Expr {
    @Override
    public String path() {
      return name == null ? "meta" : "meta." + name;
    }
  }

  /** The variable of an enclosing {@link Loop}. */
  record Variable(String name) implements Expr {
    @Override
    public String path() {
      return name;
    }
  }

  /** A field, as {@link FieldUses#select} makes it. */
  record Select(Expr operand, String name, FieldUse use) implements Expr {
    @Override
    public String path() {
      return use.path();
    }
  }

  record Has(Select field) implements Expr {}

  record Call(Builtin function, List<Expr> arguments) implements Expr {
    /** Finds the overload by the classes of these values, and calls it. */
    @Nullable Object invoke(@Nullable Object[] values) {
      for (Overload overload : function.overloads()) {
        if (overload.takes(values)) {
          return overload.invoke(values);
        }
      }
      throw Failures.noOverload(this, values);
    }
  }

  /**
   * Operands joined by {@code ||} or {@code &&}.
   *
   * @param decisive the operand value that decides the result, even if others fail
   */
  record Logic(boolean decisive, List<Expr> operands) implements Expr {}

  record Conditional(Expr condition, Expr whenTrue, Expr whenFalse) implements Expr {}

  record ListOf(List<Expr> elements) implements Expr {}

  record MapOf(List<Expr> keysAndValues) implements Expr {}

  /**
   * A macro over a list's elements or a map's keys.
   *
   * @param result what {@link Macro#COLLECT} keeps of an element that meets the condition
   */
  record Loop(Macro macro, String variable, Expr range, Expr condition, Expr result)
      implements Expr {}

  enum Macro {
    ALL,
    EXISTS,
    EXISTS_ONE,
    /** Both {@code map} and {@code filter}. */
    COLLECT
  }
}
