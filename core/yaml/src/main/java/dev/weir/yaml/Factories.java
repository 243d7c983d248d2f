package dev.weir.yaml;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.util.Collections;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The factories that a class loader's jars list, by their keys. */
final class Factories {
  private static @Nullable Factories onClassPath;

  final Map<String, SourceFactory<?>> sources;
  final Map<String, FormatFactory<?>> formats;
  final Map<String, SinkFactory<?>> sinks;

  Factories(ClassLoader loader) {
    sources = Factories.<SourceFactory<?>>byName(ServiceLoader.load(SourceFactory.class, loader));
    formats = Factories.<FormatFactory<?>>byName(ServiceLoader.load(FormatFactory.class, loader));
    sinks = Factories.<SinkFactory<?>>byName(ServiceLoader.load(SinkFactory.class, loader));
  }

  /**
   * Not a static constant: a faulty plugin must give a coded failure, and give it at every call.
   */
  static synchronized Factories onClassPath() {
    if (onClassPath == null) {
      onClassPath = new Factories(Factories.class.getClassLoader());
    }
    return onClassPath;
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static <F extends ConnectorFactory<?>> Map<String, F> byName(
      ServiceLoader<? super F> listed) {
    Map<String, F> factories = new TreeMap<>();
    try {
      listed.forEach(factory -> add((F) factory, factories));
    } catch (ServiceConfigurationError | LinkageError e) {
      // The message names classes, and nothing of a setting or record.
      throw Errors.CONFIGURATION_INVALID
          .causedBy(e)
          .with(ErrorField.REASON, "a connector cannot be loaded: " + e)
          .with(
              ErrorField.REMEDY,
              "Add the jars that it needs, build it for this Weir, or remove its jar.");
    }
    return Collections.unmodifiableMap(factories);
  }

  private static <F extends ConnectorFactory<?>> void add(F factory, Map<String, F> factories) {
    F earlier = factories.putIfAbsent(factory.name(), factory);
    if (earlier != null) {
      throw Errors.CONFIGURATION_INVALID
          .because(
              "%s and %s both have the key %s"
                  .formatted(
                      earlier.getClass().getName(), factory.getClass().getName(), factory.name()))
          .with(ErrorField.REMEDY, "Give one of them another name, or remove its jar.");
    }
  }
}
