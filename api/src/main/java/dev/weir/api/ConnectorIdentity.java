package dev.weir.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.joining;

import dev.weir.api.config.Connector;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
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
            .collect(joining());
  }

  /**
   * Names the place that a connector reads or writes. If it has a description of its own, that is
   * the name. Otherwise it is a digest of every setting that could choose a place: all but
   * durations, booleans, sizes, secrets other than {@code url}, a URL's login, and those marked
   * {@link Setting#tuning()}.
   */
  public static String place(Object connector, String description) {
    if (!description.equals(description(connector))) {
      return description;
    }
    String settings = key(connector) + placeIn(settingsOf(connector));
    return UUID.nameUUIDFromBytes(settings.getBytes(UTF_8)).toString();
  }

  private static String placeIn(@Nullable Object value) {
    return switch (value) {
      case Path path -> path.toAbsolutePath().normalize().toString();
      case String text -> text.replaceAll("(?<=://)[^/?]*@", "");
      case URI _, Number _, Character _, Enum<?> _ -> placeIn(String.valueOf(value));
      case Collection<?> values ->
          values.stream()
              .map(ConnectorIdentity::placeIn)
              .filter(not(String::isEmpty))
              .sorted()
              .collect(joining(" "));
      case Map<?, ?> map -> placeIn(map.entrySet());
      case Map.Entry<?, ?> entry
          when "url".equals(entry.getKey()) && entry.getValue() instanceof Secret url ->
          placeIn(url.reveal());
      case Map.Entry<?, ?> entry -> {
        String place = placeIn(entry.getValue());
        yield place.isEmpty() ? "" : entry.getKey() + "=" + place;
      }
      // The API's own records, such as Batching and ClientTls, choose no place.
      case Record nested when !nested.getClass().getName().startsWith("dev.weir.api.") ->
          placeIn(settingsOf(nested));
      case null, default -> "";
    };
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

  /** The values of a record's components by name, without those that only tune it. */
  private static Map<String, @Nullable Object> settingsOf(Object connector) {
    Map<String, @Nullable Object> settings = new LinkedHashMap<>();
    if (connector instanceof Record) {
      for (RecordComponent component : connector.getClass().getRecordComponents()) {
        if (!isTuning(component)) {
          settings.put(component.getName(), valueOf(component, connector));
        }
      }
    }
    return settings;
  }

  private static boolean isTuning(RecordComponent component) {
    Setting setting = component.getAnnotation(Setting.class);
    Default written = component.getAnnotation(Default.class);
    return (setting != null && (setting.tuning() || setting.size()))
        || (written != null && written.value().matches("\\d.*B"));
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
