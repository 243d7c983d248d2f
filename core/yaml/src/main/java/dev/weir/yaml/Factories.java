package dev.weir.yaml;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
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
    sources = byName(SourceFactory.class, loader);
    formats = byName(FormatFactory.class, loader);
    sinks = byName(SinkFactory.class, loader);
  }

  static Map<String, SourceFactory<?>> sources() {
    return onClassPath().sources;
  }

  static Map<String, FormatFactory<?>> formats() {
    return onClassPath().formats;
  }

  static Map<String, SinkFactory<?>> sinks() {
    return onClassPath().sinks;
  }

  static Optional<FormatFactory<?>> formatOf(String fileExtension) {
    return formats().values().stream()
        .filter(format -> format.fileExtensions().contains(fileExtension.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  /** The failure for a jar or class that was built before factories were generated. */
  static WeirException outdated(Object plugin) {
    return Errors.CONFIGURATION_INVALID
        .because(plugin + " was built for an earlier release of Weir")
        .with(
            ErrorField.REMEDY,
            "Build it again by the upgrade steps in CHANGELOG.md, or remove its jar.");
  }

  /**
   * Not a static constant: a faulty plugin must give a coded failure, and give it at every call.
   */
  private static synchronized Factories onClassPath() {
    if (onClassPath == null) {
      onClassPath = new Factories(Factories.class.getClassLoader());
    }
    return onClassPath;
  }

  @SuppressWarnings("unchecked") // A class literal has no type arguments.
  private static <F extends ConnectorFactory<?>> Map<String, F> byName(
      Class<?> service, ClassLoader loader) {
    Map<String, F> factories = new TreeMap<>();
    try {
      for (Object factory : ServiceLoader.load(service, loader)) {
        add((F) factory, factories);
      }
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
