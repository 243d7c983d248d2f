package dev.weir.api.config.model;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One component of a settings record, and its key in a pipeline file. */
public record SettingKey(String name, RecordComponent component) {
  public static List<SettingKey> allOf(Class<?> settings) {
    List<SettingKey> keys = new ArrayList<>();
    for (RecordComponent component : settings.getRecordComponents()) {
      keys.add(new SettingKey(nameOf(component.getName()), component));
    }
    return keys;
  }

  /** The key of a component: {@code maxRows} is {@code max_rows}. */
  public static String nameOf(String component) {
    StringBuilder key = new StringBuilder();
    for (int i = 0; i < component.length(); i++) {
      char letter = component.charAt(i);
      key.append(Character.isUpperCase(letter) ? "_" : "").append(Character.toLowerCase(letter));
    }
    return key.toString();
  }

  /** Whether a number with this key and these annotations counts bytes. */
  public static boolean isSize(
      String key, @Nullable Setting setting, @Nullable String defaultText) {
    return key.endsWith("_bytes")
        || (setting != null && setting.size())
        || (defaultText != null && defaultText.endsWith("B"));
  }

  public boolean isSize() {
    return isSize(name, component.getAnnotation(Setting.class), defaultText());
  }

  public Type type() {
    return component.getGenericType();
  }

  public @Nullable String defaultText() {
    Default written = component.getAnnotation(Default.class);
    return written == null ? null : written.value();
  }

  public boolean isNullable() {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  public boolean isRequired() {
    return defaultText() == null && !isNullable();
  }

  public String description() {
    Setting setting = component.getAnnotation(Setting.class);
    return setting == null ? "" : setting.value();
  }
}
