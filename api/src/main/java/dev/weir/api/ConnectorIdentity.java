package dev.weir.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.config.Connector;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the default names of a source or sink from the components of its record. */
public final class ConnectorIdentity {
  private ConnectorIdentity() {}

  /**
   * The connector's key and its {@code Path} settings, such as {@code spool:out}. Text settings are
   * left out, because a description is shown and any text may hold a secret.
   */
  public static String description(Object connector) {
    return key(connector)
        + settingsOf(connector).values().stream()
            .filter(Path.class::isInstance)
            .map(path -> ":" + path)
            .collect(Collectors.joining());
  }

  /**
   * A digest that changes with the place that a connector reads or writes. It covers the
   * description, each setting that is a text, a path, a URI or a collection of those, and each
   * number that is named like a port, partition, shard, database or id. It leaves out the login and
   * query of a URL, and a setting that is named like a password. Of the secrets it covers only
   * URLs.
   */
  public static String placeDigest(Object connector, String description) {
    // The default description may have a relative path, which depends on the working directory.
    StringBuilder place =
        new StringBuilder(
            description.equals(description(connector)) ? key(connector) : description);
    settingsOf(connector)
        .forEach(
            (name, value) ->
                placesIn(name, value).forEach(each -> place.append(" " + name + "=" + each)));
    return UUID.nameUUIDFromBytes(place.toString().getBytes(UTF_8)).toString();
  }

  /** A sink's {@link #placeDigest} or, if it has no key and describes itself, that description. */
  public static String destination(Object sink, String description) {
    boolean isDerived =
        sink.getClass().isAnnotationPresent(Connector.class)
            || description.equals(description(sink));
    return isDerived ? placeDigest(sink, description) : description;
  }

  private static Stream<String> placesIn(String name, @Nullable Object value) {
    return switch (value) {
      case Path path -> Stream.of(path.toAbsolutePath().normalize().toString());
      case String _ when name.matches("(?i).*(password|secret|token|apikey)") -> Stream.empty();
      case String text -> Stream.of(withoutLoginAndQuery(text));
      case URI uri -> placesIn(name, uri.toString());
      case Secret secret when name.matches("(?i).*ur[li]s?") -> placesIn(name, secret.reveal());
      case Number number when name.matches("(port|partition|shard|database|id|.*Id)s?") ->
          Stream.of(number.toString());
      case Collection<?> values -> values.stream().flatMap(each -> placesIn(name, each)).sorted();
      case null, default -> Stream.empty();
    };
  }

  private static String withoutLoginAndQuery(String text) {
    return text.contains("://") ? text.replaceAll("(?<=://)[^/?]*@|\\?.*", "") : text;
  }

  private static String key(Object connector) {
    Class<?> type = connector.getClass();
    Connector annotation = type.getAnnotation(Connector.class);
    if (annotation != null) {
      return annotation.value()[0];
    }
    // The JVM numbers lambdas and anonymous classes, and the numbers are not stable.
    Class<?> named = type.isHidden() || type.isAnonymousClass() ? type.getNestHost() : type;
    return named.getSimpleName().toLowerCase(Locale.ROOT);
  }

  private static Map<String, @Nullable Object> settingsOf(Object connector) {
    Map<String, @Nullable Object> settings = new LinkedHashMap<>();
    if (connector instanceof Record) {
      for (RecordComponent component : connector.getClass().getRecordComponents()) {
        try {
          Method accessor = component.getAccessor();
          accessor.setAccessible(true);
          settings.put(component.getName(), accessor.invoke(connector));
        } catch (ReflectiveOperationException e) {
          throw new IllegalStateException("Cannot read the setting " + component.getName(), e);
        }
      }
    }
    return settings;
  }
}
