package dev.weir.steps.expression;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One construct of an expression, with its macros recognised and its functions found. */
sealed interface Node {
  /** The path of the field that this reads, such as {@code event.unit}, if it is a field. */
  default @Nullable String path() {
    return null;
  }

  default Stream<Node> withDescendants() {
    List<Node> children =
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
    return Stream.concat(Stream.of(this), children.stream().flatMap(Node::withDescendants));
  }

  record Constant(@Nullable Object value) implements Node {}

  /** The record itself. */
  record Input() implements Node {}

  /** One field of {@code meta}, or all of them. */
  record MetaField(@Nullable String name) implements Node {
    @Override
    public String path() {
      return name == null ? "meta" : "meta." + name;
    }
  }

  /** The variable of an enclosing {@link Loop}. */
  record Variable(String name) implements Node {
    @Override
    public String path() {
      return name;
    }
  }

  /** A field, as {@link FieldUses#select} makes it. */
  record Select(Node operand, String name, FieldUse use) implements Node {
    @Override
    public String path() {
      return use.path();
    }
  }

  record Has(Select field) implements Node {}

  record Call(Builtin function, List<Node> arguments) implements Node {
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
   * @param decisive the value of one operand that settles the result, even if others fail
   */
  record Logic(boolean decisive, List<Node> operands) implements Node {}

  record Conditional(Node condition, Node whenTrue, Node whenFalse) implements Node {}

  record ListOf(List<Node> elements) implements Node {}

  record MapOf(List<Node> keysAndValues) implements Node {}

  /**
   * A macro over a list's elements or a map's keys.
   *
   * @param result what {@link Macro#COLLECT} keeps of an element that meets the condition
   */
  record Loop(Macro macro, String variable, Node range, Node condition, Node result)
      implements Node {}

  enum Macro {
    ALL,
    EXISTS,
    EXISTS_ONE,
    /** Both {@code map} and {@code filter}. */
    COLLECT
  }
}
