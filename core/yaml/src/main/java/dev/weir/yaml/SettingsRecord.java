package dev.weir.yaml;

import dev.weir.api.Secret;
import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.api.error.Errors;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keys and defaults of a settings record, by the rules of {@link dev.weir.api.config}. */
final class SettingsRecord {
  private final Class<?> type;
  private final @Nullable Method newBuilder;
  private final Map<String, Key> keys = new LinkedHashMap<>();

  /**
   * One component.
   *
   * @param fallback its value where the key is left out
   */
  record Key(String name, RecordComponent component, @Nullable Object fallback) {
    Type type() {
      return component.getGenericType();
    }

    boolean isRequired() {
      return fallback == null && !component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    boolean isSize() {
      Class<?> type = component.getType();
      if (!type.isPrimitive() && !Number.class.isAssignableFrom(type)) {
        return false;
      }
      Setting setting = component.getAnnotation(Setting.class);
      return name.endsWith("_bytes") || (setting != null && setting.size());
    }

    String description() {
      Setting setting = component.getAnnotation(Setting.class);
      return setting == null ? "" : setting.value();
    }

    /** No value leaves a key out. So does {@code null}, unless the key takes text. */
    boolean isLeftOutBy(Node node) {
      Class<?> type = component.getType();
      boolean takesText = type == String.class || type == Secret.class;
      return node.isNull() && (!takesText || ((Node.Scalar) node).text().isEmpty());
    }
  }

  /** With a {@code base}, its values take the place of the record's own defaults. */
  SettingsRecord(Class<?> type, @Nullable Object base) {
    this.type = type;
    this.newBuilder = base == null ? builderMethod(type) : null;
    try {
      Object builder = newBuilder == null ? null : newBuilder.invoke(null);
      Object defaults = base == null && builder == null ? constant(type) : base;
      for (RecordComponent component : type.getRecordComponents()) {
        String name = snakeCase(component.getName());
        keys.put(name, new Key(name, component, fallback(component, builder, defaults)));
      }
    } catch (ReflectiveOperationException e) {
      throw brokenRules(e);
    }
  }

  Map<String, Key> keys() {
    return Collections.unmodifiableMap(keys);
  }

  /** The record with these values, by key. Throws what its constructor throws. */
  Object construct(Map<String, Object> values) {
    try {
      return newBuilder == null ? viaConstructor(values) : build(newBuilder.invoke(null), values);
    } catch (InvocationTargetException e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    } catch (ReflectiveOperationException e) {
      throw brokenRules(e);
    }
  }

  private Object build(Object builder, Map<String, Object> values)
      throws ReflectiveOperationException {
    for (Key key : keys.values()) {
      if (values.containsKey(key.name)) {
        String name = key.component.getName();
        Class<?> owner = field(builder.getClass(), name).getDeclaringClass();
        open(owner.getDeclaredMethod(name, key.component.getType()))
            .invoke(builder, values.get(key.name));
      }
    }
    return open(builder.getClass().getDeclaredMethod("build")).invoke(builder);
  }

  private Object viaConstructor(Map<String, Object> values) throws ReflectiveOperationException {
    Class<?>[] types = new Class<?>[keys.size()];
    @Nullable Object[] arguments = new Object[keys.size()];
    int index = 0;
    for (Key key : keys.values()) {
      Object value = values.containsKey(key.name) ? values.get(key.name) : key.fallback;
      types[index] = key.component.getType();
      arguments[index++] =
          value == null && key.isRequired() ? Settings.required(value, key.name) : value;
    }
    return open(type.getDeclaredConstructor(types)).newInstance(arguments);
  }

  private static @Nullable Object fallback(
      RecordComponent component, @Nullable Object builder, @Nullable Object defaults)
      throws ReflectiveOperationException {
    if (builder != null) {
      return open(field(builder.getClass(), component.getName())).get(builder);
    }
    return defaults == null ? null : open(component.getAccessor()).invoke(defaults);
  }

  private static Field field(Class<?> builder, String name) throws NoSuchFieldException {
    try {
      return builder.getDeclaredField(name);
    } catch (NoSuchFieldException e) {
      if (builder.getSuperclass() == null) {
        throw e;
      }
      return field(builder.getSuperclass(), name);
    }
  }

  private static @Nullable Method builderMethod(Class<?> type) {
    try {
      return open(type.getDeclaredMethod("builder"));
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  private static @Nullable Object constant(Class<?> type) throws IllegalAccessException {
    try {
      return open(type.getDeclaredField("DEFAULT")).get(null);
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  private static <T extends AccessibleObject> T open(T member) {
    member.setAccessible(true);
    return member;
  }

  private static String snakeCase(String name) {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      char letter = name.charAt(i);
      key.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
    }
    return key.toString();
  }

  private IllegalStateException brokenRules(ReflectiveOperationException cause) {
    return new IllegalStateException(type.getName() + " breaks the rules for settings", cause);
  }
}
