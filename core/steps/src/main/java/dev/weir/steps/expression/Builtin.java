package dev.weir.steps.expression;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A function or operator with a given number of arguments.
 *
 * @param overloads one for each list of classes that it takes, the commonest first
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
          Overload rival = cheapest.get(overload.classes());
          if (rival == null || overload.cost() < rival.cost()) {
            cheapest.put(overload.classes(), overload);
          }
        }
      }
    }
    List<Overload> overloads = new ArrayList<>(cheapest.values());
    overloads.sort(Comparator.comparingInt(Overload::rarity));
    return new Builtin(name, List.copyOf(overloads));
  }

  /** The overloads that may take arguments of these classes, where {@code Object} is unknown. */
  List<Overload> candidates(List<Class<?>> classes) {
    List<Overload> candidates = new ArrayList<>();
    for (Overload overload : overloads) {
      if (overload.mayTake(classes)) {
        candidates.add(overload);
        if (overload.surelyTakes(classes)) {
          break;
        }
      }
    }
    return candidates;
  }

  /** The class that all these overloads give, or else {@code Object}. */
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

  /** Whether a call on constants is how a value is written, so that a bad one is a typing error. */
  boolean readsLiterals() {
    return READING_LITERALS.contains(name);
  }

  /** Refuses a constant regular expression, zone, pattern, unit or mode that is not valid. */
  void checkConstants(List<Node> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Node.Constant(String text)) {
        for (Overload overload : overloads) {
          if (overload.classes().get(i) == String.class) {
            overload.promote(i, text);
          }
        }
      }
    }
  }

  /** How messages name it. */
  String label() {
    return switch (name) {
      case "@compare" -> "a comparison";
      case "_[_]" -> "indexing";
      default -> name.replace("_", "").replace("@", "");
    };
  }

  static String signatures(List<Method> methods) {
    return methods.stream()
        .map(method -> Kinds.names(Arrays.asList(method.getParameterTypes())))
        .sorted()
        .distinct()
        .collect(Collectors.joining(" or "));
  }
}
