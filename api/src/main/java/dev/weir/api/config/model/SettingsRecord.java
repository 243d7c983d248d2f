package dev.weir.api.config.model;

import dev.weir.api.Settings;
import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys and defaults of a settings record, by the rules of {@link dev.weir.api.config}. */
public final class SettingsRecord {
  private final Class<?> type;
  private @Nullable ConnectorFactory<?> factory;
  private final Map<String, Key> keys = new LinkedHashMap<>();

  /**
   * One component.
   *
   * @param isSize whether a number counts bytes, and so may be written with a unit
   * @param defaultValue its value where the key is left out
   */
  public record Key(
      String name, RecordComponent component, boolean isSize, @Nullable Object defaultValue) {
    public Type type() {
      return component.getGenericType();
    }

    public boolean isRequired() {
      return defaultValue == null
          && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    public String description() {
      Setting setting = component.getAnnotation(Setting.class);
      return setting == null ? "" : setting.value();
    }
  }

  /** The values of {@code base}, if there is one, replace the record's own defaults. */
  public SettingsRecord(Class<?> type, @Nullable Object base) {
    this.type = type;
    for (RecordComponent component : type.getRecordComponents()) {
      String name = keyOf(component.getName());
      Default written = component.getAnnotation(Default.class);
      boolean isSize = isSize(name, component.getAnnotation(Setting.class), written);
      Object value = null;
      if (base != null) {
        value = valueIn(base, component);
      } else if (written != null) {
        value = parse(written.value(), component.getGenericType(), isSize);
      }
      keys.put(name, new Key(name, component, isSize, value));
    }
  }

  public SettingsRecord(ConnectorFactory<?> factory) {
    this(factory.settingsType(), null);
    this.factory = factory;
  }

  /** The record in which every setting has its default. */
  public static <R extends Record> R defaults(Class<R> type) {
    return type.cast(new SettingsRecord(type, null).construct(Map.of()));
  }

  public static <S extends Record> S defaults(ConnectorFactory<S> factory) {
    return factory.settingsType().cast(new SettingsRecord(factory).construct(Map.of()));
  }

  /** The key of a component: {@code maxRows} is {@code max_rows}. */
  public static String keyOf(String component) {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < component.length(); i++) {
      char letter = component.charAt(i);
      key.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
    }
    return key.toString();
  }

  /** Whether a number with this key and these annotations counts bytes. */
  public static boolean isSize(String key, @Nullable Setting setting, @Nullable Default written) {
    return key.endsWith("_bytes")
        || (setting != null && setting.size())
        || (written != null && written.value().endsWith("B"));
  }

  public Map<String, Key> keys() {
    return Collections.unmodifiableMap(keys);
  }

  /** The record with these values by key, and defaults for the rest. Its constructor may throw. */
  public Object construct(Map<String, Object> values) {
    Class<?>[] types = new Class<?>[keys.size()];
    @Nullable Object[] arguments = new Object[keys.size()];
    int index = 0;
    for (Key key : keys.values()) {
      Object value = values.containsKey(key.name) ? values.get(key.name) : key.defaultValue;
      types[index] = key.component.getType();
      arguments[index++] =
          value == null && key.isRequired() ? Settings.required(value, key.name) : value;
    }
    try {
      if (factory != null) {
        return factory.newSettings(arguments);
      }
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    }
  }

  private static @Nullable Object valueIn(Object base, RecordComponent component) {
    try {
      Method accessor = component.getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(base);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object parse(String text, Type type, boolean isSize) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(Map.class)) {
        return parseMap(text, arguments[0], arguments[1]);
      }
      List<Object> items = new ArrayList<>();
      for (String item : DefaultText.items(text)) {
        items.add(parse(item, arguments[0], false));
      }
      return generic.getRawType().equals(Set.class)
          ? Collections.unmodifiableSet(new LinkedHashSet<>(items))
          : List.copyOf(items);
    }
    Class<?> target = (Class<?>) type;
    if (target == RowFormat.class) {
      return DefaultText.writer(text);
    }
    return target.isRecord()
        ? new SettingsRecord(target, null).parseRecord(text)
        : ScalarKind.of(target, isSize).parse(text, target);
  }

  private static Object parseMap(String text, Type keyType, Type valueType) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Map.Entry<String, String> entry : DefaultText.entries(text).entrySet()) {
      map.put(parse(entry.getKey(), keyType, false), parse(entry.getValue(), valueType, false));
    }
    return Collections.unmodifiableMap(map);
  }

  private Object parseRecord(String text) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Map.Entry<String, String> entry : DefaultText.entries(text).entrySet()) {
      Key key = keys.get(entry.getKey());
      if (key == null) {
        throw new IllegalArgumentException(type.getName() + " has no key " + entry.getKey());
      }
      values.put(key.name, parse(entry.getValue(), key.type(), key.isSize));
    }
    return construct(values);
  }
}
