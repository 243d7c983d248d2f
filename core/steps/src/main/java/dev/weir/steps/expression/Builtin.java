package dev.weir.steps.expression;

import static java.util.Comparator.comparingInt;
import static java.util.function.BinaryOperator.minBy;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A function or operator with a given number of arguments.
 *
 * @param overloads one for each list of argument classes, the most common first
 */
record Builtin(String name, List<Overload> overloads) {
  private static final Set<String> TAKING_NULL = Set.of("_==_", "@isNull", "@in", "dyn", "type");
  private static final Set<String> READING_LITERALS =
      Set.of("decimal", "date", "time", "datetime", "timestamp", "duration", "uuid");

  static Builtin of(String name, List<Method> methods, int arity) {
    Map<List<Class<?>>, Overload> cheapest = new HashMap<>();
    for (Method method : methods) {
      if (method.getParameterCount() == arity) {
        for (Overload overload : Overload.allOf(method, TAKING_NULL.contains(name))) {
          cheapest.merge(overload.classes(), overload, minBy(comparingInt(Overload::cost)));
        }
      }
    }
    return new Builtin(
        name, cheapest.values().stream().sorted(comparingInt(Overload::rarity)).toList());
  }

  /** The overloads that may take these classes, where {@code Object} is an unknown class. */
  List<Overload> candidates(List<Class<?>> classes) {
    List<Overload> candidates = new ArrayList<>();
    for (Overload overload : overloads) {
      if (overload.mayTake(classes)) {
        candidates.add(overload);
        if (overload.alwaysAccepts(classes)) {
          break;
        }
      }
    }
    return candidates;
  }

  /** The result class that these overloads share, or {@code Object} if they differ. */
  static Class<?> resultOf(List<Overload> candidates) {
    Class<?> common = candidates.isEmpty() ? Object.class : candidates.getFirst().result();
    for (Overload candidate : candidates) {
      common = candidate.result() == common ? common : Object.class;
    }
    return common;
  }

  boolean takesNull(int argument) {
    return name.equals("@in") ? argument == 0 : TAKING_NULL.contains(name);
  }

  /**
   * True for functions that serve as literals, such as {@code date('2026-01-31')}. A bad constant
   * argument is then a mistake in the file, and not a record error.
   */
  boolean readsLiterals() {
    return READING_LITERALS.contains(name);
  }

  /** Refuses a constant regular expression, zone, pattern, unit or mode that is not valid. */
  void checkConstants(List<Expr> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Expr.Constant(String text)) {
        for (Overload overload : overloads) {
          if (overload.classes().get(i) == String.class) {
            overload.promote(i, text);
          }
        }
      }
    }
  }

  /** The function's name in messages. */
  String label() {
    return switch (name) {
      case "@compare" -> "a comparison";
      case "_[_]" -> "indexing";
      default -> name.replace("_", "").replace("@", "");
    };
  }

  static String signatures(List<Method> methods) {
    return methods.stream()
        .map(method -> CelTypes.names(Arrays.asList(method.getParameterTypes())))
        .sorted()
        .distinct()
        .collect(Collectors.joining(" or "));
  }
}
