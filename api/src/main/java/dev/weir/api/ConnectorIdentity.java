package dev.weir.api;

import dev.weir.api.config.Connector;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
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
        + components(connector)
            .map(component -> valueOf(component, connector))
            .filter(Path.class::isInstance)
            .map(path -> ":" + path)
            .collect(Collectors.joining());
  }

  /**
   * A text that changes with the place that a connector reads or writes. It holds every setting
   * that is a text, a path, a URI, a collection of those, or a {@code port}. It leaves out other
   * numbers, durations and secrets, and the login and query of a URL. Of a secret that is named
   * like a URL it holds the host and path, so store it only as a digest.
   */
  public static String place(Object connector, String description) {
    String settings =
        components(connector)
            .flatMap(each -> placesIn(each.getName(), valueOf(each, connector)))
            .map(place -> " " + place)
            .collect(Collectors.joining());
    // The default description may have a relative path, which depends on the working directory.
    return (description.equals(description(connector)) ? key(connector) : description) + settings;
  }

  /**
   * A sink's default destination. A sink that has its own description and no {@link Connector}
   * annotation is identified by that description alone, and any other by its {@link #place}.
   */
  public static String destination(Object sink, String description) {
    boolean isDerived =
        sink.getClass().isAnnotationPresent(Connector.class)
            || description.equals(description(sink));
    return isDerived ? place(sink, description) : description;
  }

  private static Stream<String> placesIn(String name, @Nullable Object value) {
    return switch (value) {
      case Path path -> Stream.of(name + "=" + path.toAbsolutePath().normalize());
      case String text -> Stream.of(name + "=" + withoutLoginAndQuery(text));
      case URI uri -> placesIn(name, uri.toString());
      case Secret secret when name.matches("(?i).*ur[li]s?") -> placesIn(name, secret.reveal());
      case Integer port when name.equals("port") -> placesIn(name, port.toString());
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

  private static Stream<RecordComponent> components(Object connector) {
    return connector instanceof Record
        ? Arrays.stream(connector.getClass().getRecordComponents())
        : Stream.empty();
  }

  private static @Nullable Object valueOf(RecordComponent component, Object connector) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(connector);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot read the setting " + component.getName(), e);
    }
  }
}
