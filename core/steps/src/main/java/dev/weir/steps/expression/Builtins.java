package dev.weir.steps.expression;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.text.Nearest;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The table of functions and operators. Each non-private method of a registered class is one
 * overload. The method's name is the function's name, and its parameters are the types that it
 * accepts.
 */
final class Builtins {
  /**
   * Maps cel-java's names of operators to ours. Ours start with {@code @}, so no expression can
   * call them by name.
   */
  private static final Map<String, String> OPERATORS =
      Map.ofEntries(
          Map.entry("_+_", "@add"),
          Map.entry("_-_", "@subtract"),
          Map.entry("_*_", "@multiply"),
          Map.entry("_/_", "@divide"),
          Map.entry("_%_", "@remainder"),
          Map.entry("-_", "@negate"),
          Map.entry("!_", "@not"),
          Map.entry("_==_", "@equal"),
          Map.entry("_<_", "@isLess"),
          Map.entry("_<=_", "@isAtMost"),
          Map.entry("_>_", "@isGreater"),
          Map.entry("_>=_", "@isAtLeast"),
          Map.entry("_[_]", "@index"),
          Map.entry("strings.quote", "quote"));

  private static final Map<String, List<Method>> METHODS = new HashMap<>();
  private static final Map<String, Builtin> FOUND = new ConcurrentHashMap<>();

  static {
    register(
        "@", Arithmetic.class, TimeArithmetic.class, Comparisons.class, ContainerOperators.class);
    register("math.", MathFunctions.class);
    register("", Casts.class, TextFunctions.class, FormatFunctions.class, EncodingFunctions.class);
    register("", TimeFunctions.class, TimeParts.class);
  }

  private Builtins() {}

  /** Looks up a function and its overloads with this many arguments, including the receiver. */
  static Builtin find(String name, int arity) {
    List<Method> methods = METHODS.get(OPERATORS.getOrDefault(name, name));
    if (methods == null) {
      List<String> known = METHODS.keySet().stream().filter(key -> !key.startsWith("@")).toList();
      throw Errors.CONFIGURATION_INVALID
          .because("there is no function " + name)
          .with(
              ErrorField.REMEDY,
              Nearest.to(name, known)
                  .map(meant -> "Did you mean " + meant + "?")
                  .orElse("The functions are listed in docs/expressions.md."));
    }
    Builtin function =
        FOUND.computeIfAbsent(name + "/" + arity, _ -> Builtin.of(name, methods, arity));
    if (function.overloads().isEmpty()) {
      throw Errors.CONFIGURATION_INVALID
          .because(name + " has the wrong number of arguments")
          .with(ErrorField.REMEDY, "It takes " + Builtin.signatures(methods) + ".");
    }
    return function;
  }

  private static void register(String prefix, Class<?>... libraries) {
    for (Class<?> library : libraries) {
      for (Method method : library.getDeclaredMethods()) {
        if (!Modifier.isPrivate(method.getModifiers()) && !method.isSynthetic()) {
          METHODS.computeIfAbsent(prefix + nameOf(method), _ -> new ArrayList<>()).add(method);
        }
      }
    }
  }

  /** A Java method cannot be named {@code int}, so {@code asInt} defines that function. */
  private static String nameOf(Method method) {
    String name = method.getName();
    return name.startsWith("as") ? name.substring(2).toLowerCase(Locale.ROOT) : name;
  }
}
