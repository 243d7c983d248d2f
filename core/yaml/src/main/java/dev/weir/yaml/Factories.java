package dev.weir.yaml;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.factory.ConnectorFactory;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.factory.SourceFactory;
import java.net.URL;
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

  final Map<String, SourceFactory<Record>> sources;
  final Map<String, FormatFactory<Record>> formats;
  final Map<String, SinkFactory<Record>> sinks;

  Factories(ClassLoader loader) {
    sources = byName(SourceFactory.class, loader);
    formats = byName(FormatFactory.class, loader);
    sinks = byName(SinkFactory.class, loader);
  }

  static Map<String, SourceFactory<Record>> sources() {
    return onClassPath().sources;
  }

  static Map<String, FormatFactory<Record>> formats() {
    return onClassPath().formats;
  }

  static Map<String, SinkFactory<Record>> sinks() {
    return onClassPath().sinks;
  }

  static Optional<FormatFactory<Record>> formatOf(String fileExtension) {
    return formats().values().stream()
        .filter(format -> format.fileExtensions().contains(fileExtension.toLowerCase(Locale.ROOT)))
        .findFirst();
  }

  /** Not a constant, because a faulty plugin must give a coded failure at every call. */
  private static synchronized Factories onClassPath() {
    if (onClassPath == null) {
      onClassPath = new Factories(Factories.class.getClassLoader());
    }
    return onClassPath;
  }

  @SuppressWarnings("unchecked") // A factory is only given settings of its own settingsType().
  private static <F extends ConnectorFactory<?>> Map<String, F> byName(
      Class<?> service, ClassLoader loader) {
    // Earlier releases had the interfaces in this package. Their plugins would be passed over.
    String oldList = "META-INF/services/dev.weir.api.config." + service.getSimpleName();
    Optional<URL> outdated =
        loader.resources(oldList).filter(url -> url.getProtocol().equals("jar")).findFirst();
    if (outdated.isPresent()) {
      String jar = outdated.get().getPath().replaceAll("^file:|!/META-INF.*", "");
      throw Errors.CONFIGURATION_INVALID
          .because(jar + " was built for an earlier release of Weir")
          .with(ErrorField.REMEDY, "Upgrade it as CHANGELOG.md says, or remove it.");
    }
    Map<String, F> factories = new TreeMap<>();
    try {
      for (Object found : ServiceLoader.load(service, loader)) {
        F factory = (F) found;
        F earlier = factories.putIfAbsent(factory.name(), factory);
        if (earlier != null) {
          String both = earlier.getClass().getName() + " and " + factory.getClass().getName();
          throw Errors.CONFIGURATION_INVALID
              .because(both + " both have the key " + factory.name())
              .with(ErrorField.REMEDY, "Give one of them another name, or remove its jar.");
        }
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
    return factories;
  }
}
