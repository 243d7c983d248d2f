package dev.weir.engine.chain;

import static java.util.Objects.requireNonNull;

import dev.weir.api.chain.Collector;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes a hidden copy of an {@link Operator} template for each stage of one run. The workers share
 * the copies, so the JIT compiles each once. They are unloaded when the run has ended. Thread-safe.
 */
public final class OperatorClasses {

  private final Map<Key, Class<?>> copies = new ConcurrentHashMap<>();

  Operator instantiate(
      Class<?> template, int index, Object function, Stage stage, Collector<Object> next) {
    Class<?> copy = copies.computeIfAbsent(new Key(template, index), _ -> copy(template));
    try {
      return (Operator) copy.getDeclaredConstructors()[0].newInstance(function, stage, next);
    } catch (ReflectiveOperationException e) {
      throw stage.bug(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static Class<?> copy(Class<?> template) {
    String file = "/" + template.getName().replace('.', '/') + ".class";
    try (InputStream in = template.getResourceAsStream(file)) {
      byte[] bytes = requireNonNull(in).readAllBytes();
      return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
    } catch (IOException | IllegalAccessException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }

  private record Key(Class<?> template, int index) {}
}
