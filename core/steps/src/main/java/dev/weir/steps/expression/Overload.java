package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.boxed;
import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A method together with the classes of the arguments that it is called with. An argument is
 * promoted if its class differs from the parameter's. A primitive is listed as its wrapper class.
 */
record Overload(Method method, List<Class<?>> classes, boolean objectsMayBeNull) {
  private static final List<Class<?>> COMMONEST =
      List.of(Long.class, Double.class, String.class, BigDecimal.class, Instant.class);

  /** One overload for each combination of classes that can be promoted to the parameters. */
  static List<Overload> allOf(Method method, boolean objectsMayBeNull) {
    List<List<Class<?>>> combinations = List.of(List.of());
    for (Class<?> parameter : method.getParameterTypes()) {
      List<List<Class<?>>> longer = new ArrayList<>();
      for (List<Class<?>> combination : combinations) {
        for (Class<?> source : Promotions.sourcesOf(parameter)) {
          List<Class<?>> next = new ArrayList<>(combination);
          next.add(source);
          longer.add(next);
        }
      }
      combinations = longer;
    }
    return combinations.stream()
        .map(combination -> new Overload(method, combination, objectsMayBeNull))
        .toList();
  }

  Class<?> result() {
    return boxed(method.getReturnType());
  }

  @Nullable Method promotion(int index) {
    return Promotions.between(classes.get(index), method.getParameterTypes()[index]);
  }

  /** Of two methods for the same classes, the one with the cheaper promotions is called. */
  int cost() {
    return indexes().map(i -> Promotions.cost(promotion(i))).sum();
  }

  /** The order of the run-time class tests. {@code Object} matches everything, so it is last. */
  int rarity() {
    int rarity = 0;
    for (Class<?> type : classes) {
      int rank = COMMONEST.indexOf(type);
      rarity += type == Object.class ? 1_000 : rank < 0 ? 2 * COMMONEST.size() : rank;
    }
    return rarity;
  }

  boolean mayTake(List<Class<?>> known) {
    return indexes().allMatch(i -> known.get(i) == Object.class || !needsTest(i, known.get(i)));
  }

  boolean alwaysAccepts(List<Class<?>> known) {
    return indexes().noneMatch(i -> needsTest(i, known.get(i)));
  }

  boolean needsTest(int index, Class<?> known) {
    return known == Object.class ? !takesNull(index) : !classes.get(index).isAssignableFrom(known);
  }

  boolean takesNull(int index) {
    return objectsMayBeNull && classes.get(index) == Object.class;
  }

  boolean takes(@Nullable Object[] values) {
    for (int i = 0; i < values.length; i++) {
      if (!classes.get(i).isInstance(values[i]) && !takesNull(i)) {
        return false;
      }
    }
    return true;
  }

  @Nullable Object invoke(@Nullable Object[] values) {
    @Nullable Object[] promoted = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      promoted[i] = promote(i, values[i]);
    }
    return call(method, promoted);
  }

  @Nullable Object promote(int index, @Nullable Object value) {
    Method promotion = promotion(index);
    return promotion == null ? value : call(promotion, new @Nullable Object[] {value});
  }

  private static @Nullable Object call(Method method, @Nullable Object[] arguments) {
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw Failures.ofRecord(requireNonNull(e.getCause()));
    } catch (IllegalAccessException e) {
      throw new LinkageError(method.getName(), e);
    }
  }

  private IntStream indexes() {
    return IntStream.range(0, classes.size());
  }
}
