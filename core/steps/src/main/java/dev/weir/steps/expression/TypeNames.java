package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Tells a type's name from a field's. Fields are often called {@code date} or {@code timestamp}, so
 * such a name is a type only where it is compared with what {@code type(x)} gives.
 */
final class TypeNames {
  /** What {@code cast} and other languages call a type, and {@code type(x)} never gives. */
  private static final Set<String> FOREIGN_NAMES =
      Set.of(
          "text", "str", "number", "integer", "long", "float", "boolean", "array", "object",
          "struct");

  /** The variables of macros whose values are types. */
  private final Set<String> typeVariables = new HashSet<>();

  /** The variables of macros that have been compared with a type. */
  private final Set<String> comparedWithTypes = new HashSet<>();

  /** A call's operands, with names read as types where they are compared with one. */
  List<Node> resolve(String function, List<Node> operands) {
    if (operands.size() != 2) {
      return operands;
    }
    Node left = operands.getFirst();
    Node right = operands.getLast();
    return switch (function) {
      case "_==_", "_!=_" -> List.of(comparedWith(left, right), comparedWith(right, left));
      case "@in" -> List.of(comparedWith(left, right), searchedFor(right, left));
      case "_[_]" -> List.of(searchedFor(left, right), right);
      default -> operands;
    };
  }

  /** Called before the body of a macro is lowered. */
  void enter(String variable, Node range) {
    if (givesTypes(range)) {
      typeVariables.add(variable);
    }
  }

  /** Called after that. Returns the range, as types if the body compared its elements with one. */
  Node leave(String variable, Node range) {
    typeVariables.remove(variable);
    return comparedWithTypes.remove(variable) && !(range instanceof Node.Select)
        ? asTypes(range)
        : range;
  }

  /** {@code node}, with its names read as types if {@code other} is a type. */
  private Node comparedWith(Node node, Node other) {
    return givesTypes(other) ? asTypes(node) : node;
  }

  /** A container is never a type, even if it is called {@code list}. */
  private Node searchedFor(Node container, Node key) {
    return container instanceof Node.Select ? container : comparedWith(container, key);
  }

  private boolean givesTypes(Node node) {
    return switch (node) {
      case Node.Call call -> call.function().name().equals("type");
      case Node.Variable variable -> typeVariables.contains(variable.name());
      case Node.ListOf list -> list.elements().stream().anyMatch(this::givesTypes);
      case Node.Loop loop -> givesTypes(loop.result());
      case Node.Conditional choice ->
          givesTypes(choice.whenTrue()) || givesTypes(choice.whenFalse());
      default -> false;
    };
  }

  private Node asTypes(Node node) {
    return switch (node) {
      case Node.Select(Node.Input _, String name, _) when Kinds.isName(name) ->
          new Node.Constant(name);
      case Node.Select(Node.Input _, String name, _) when FOREIGN_NAMES.contains(name) ->
          throw noSuchType(name);
      case Node.Constant(String name) when FOREIGN_NAMES.contains(name) -> throw noSuchType(name);
      case Node.Constant constant when constant.value() == null ->
          new Node.Constant(Kinds.nameOf(null));
      case Node.ListOf list ->
          new Node.ListOf(list.elements().stream().map(this::asTypes).toList());
      case Node.MapOf(List<Node> parts) ->
          new Node.MapOf(
              IntStream.range(0, parts.size())
                  .mapToObj(i -> i % 2 == 0 ? asTypes(parts.get(i)) : parts.get(i))
                  .toList());
      case Node.Conditional(Node condition, Node whenTrue, Node whenFalse) ->
          new Node.Conditional(condition, asTypes(whenTrue), asTypes(whenFalse));
      case Node.Variable variable -> {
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
