package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Decides whether a name means a type or a field. Fields are often called {@code date} or {@code
 * timestamp}, so such a name is a type only where it is compared with the result of {@code
 * type(x)}.
 */
final class TypeNameResolver {
  /** Type names of {@code cast} and of other languages, which {@code type(x)} never returns. */
  private static final Set<String> FOREIGN_NAMES =
      Set.of(
          "text", "str", "number", "integer", "long", "float", "boolean", "array", "object",
          "struct");

  /** The variables of macros whose values are types. */
  private final Set<String> typeVariables = new HashSet<>();

  /** The variables of macros that have been compared with a type. */
  private final Set<String> comparedWithTypes = new HashSet<>();

  /** A call's operands, with names read as types where they are compared with one. */
  List<Expr> resolve(String function, List<Expr> operands) {
    if (operands.size() != 2) {
      return operands;
    }
    Expr left = operands.getFirst();
    Expr right = operands.getLast();
    return switch (function) {
      case "_==_", "_!=_" -> List.of(comparedWith(left, right), comparedWith(right, left));
      case "@in" -> List.of(comparedWith(left, right), searchedFor(right, left));
      case "_[_]" -> List.of(searchedFor(left, right), right);
      default -> operands;
    };
  }

  /** Called before the body of a macro is lowered. */
  void enter(String variable, Expr range) {
    if (givesTypes(range)) {
      typeVariables.add(variable);
    }
  }

  /**
   * Called after the body is lowered. Returns the range, with its names read as types if the body
   * compared its elements with a type.
   */
  Expr leave(String variable, Expr range) {
    typeVariables.remove(variable);
    return comparedWithTypes.remove(variable) && !(range instanceof Expr.Select)
        ? asTypes(range)
        : range;
  }

  /** {@code node}, with its names read as types if {@code other} is a type. */
  private Expr comparedWith(Expr node, Expr other) {
    return givesTypes(other) ? asTypes(node) : node;
  }

  /** A container is never a type, even if it is called {@code list}. */
  private Expr searchedFor(Expr container, Expr key) {
    return container instanceof Expr.Select ? container : comparedWith(container, key);
  }

  private boolean givesTypes(Expr node) {
    return switch (node) {
      case Expr.Call call -> call.function().name().equals("type");
      case Expr.Variable variable -> typeVariables.contains(variable.name());
      case Expr.ListOf list -> list.elements().stream().anyMatch(this::givesTypes);
      case Expr.Loop loop -> givesTypes(loop.result());
      case Expr.Conditional choice ->
          givesTypes(choice.whenTrue()) || givesTypes(choice.whenFalse());
      default -> false;
    };
  }

  private Expr asTypes(Expr node) {
    return switch (node) {
      case Expr.Select(Expr.Input _, String name, _) when CelTypes.isName(name) ->
          new Expr.Constant(name);
      case Expr.Select(Expr.Input _, String name, _) when FOREIGN_NAMES.contains(name) ->
          throw noSuchType(name);
      case Expr.Constant(String name) when FOREIGN_NAMES.contains(name) -> throw noSuchType(name);
      case Expr.Constant constant when constant.value() == null ->
          new Expr.Constant(CelTypes.nameOf(null));
      case Expr.ListOf list ->
          new Expr.ListOf(list.elements().stream().map(this::asTypes).toList());
      case Expr.MapOf(List<Expr> parts) ->
          new Expr.MapOf(
              IntStream.range(0, parts.size())
                  .mapToObj(i -> i % 2 == 0 ? asTypes(parts.get(i)) : parts.get(i))
                  .toList());
      case Expr.Conditional(Expr condition, Expr whenTrue, Expr whenFalse) ->
          new Expr.Conditional(condition, asTypes(whenTrue), asTypes(whenFalse));
      case Expr.Variable variable -> {
        comparedWithTypes.add(variable.name());
        yield variable;
      }
      default -> node;
    };
  }

  private static WeirException noSuchType(String name) {
    return Errors.CONFIGURATION_INVALID
        .because("type(x) is never " + name)
        .with(
            ErrorField.REMEDY,
            "JSON's values are a string, int, decimal, bool, list, map or null_type.");
  }
}
