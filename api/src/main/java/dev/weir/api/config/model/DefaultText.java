package dev.weir.api.config.model;

import dev.weir.api.error.Errors;
import dev.weir.api.factory.FormatFactory;
import dev.weir.api.format.RowFormat;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Splits the text of a default that is not a single value. */
public final class DefaultText {
  private DefaultText() {}

  /** The items of {@code [a, b]}. As in a file, a single value stands for a list of one. */
  public static List<String> items(String text) {
    return text.startsWith("[") ? split(text, "[]") : List.of(text);
  }

  /** The entries of <code>{a: 1, b: 2}</code>. */
  public static Map<String, String> entries(String text) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (String entry : split(text, "{}")) {
      int colon = entry.indexOf(": ");
      if (colon < 0
          || entries.put(entry.substring(0, colon), entry.substring(colon + 1).strip()) != null) {
        throw Errors.CONFIGURATION_INVALID.because("must have each key once, as key: value");
      }
    }
    return entries;
  }

  /** The writer of the format with this key on the class path, with its default settings. */
  public static RowFormat writer(String key) {
    for (FormatFactory<?> factory :
        ServiceLoader.load(FormatFactory.class, FormatFactory.class.getClassLoader())) {
      if (factory.name().equals(key)) {
        return factory.defaultWriter("");
      }
    }
    throw Errors.CONFIGURATION_INVALID.because("the format " + key + " is not on the class path");
  }

  private static List<String> split(String text, String brackets) {
    if (!text.startsWith(brackets.substring(0, 1)) || !text.endsWith(brackets.substring(1))) {
      throw Errors.CONFIGURATION_INVALID.because("must be inside " + brackets);
    }
    String inside = text.substring(1, text.length() - 1);
    for (char special : "[]{}\"'".toCharArray()) {
      if (inside.indexOf(special) >= 0) {
        throw Errors.CONFIGURATION_INVALID.because("must not have quotes or nested brackets");
      }
    }
    List<String> parts = new ArrayList<>();
    for (String part : inside.split(",", -1)) {
      if (!part.isBlank()) {
        parts.add(part.strip());
      }
    }
    return parts;
  }
}
