package dev.weir.api.error;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.ServiceLoader;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * A public class that holds a module's error codes, each as a public constant with a {@link Cause}.
 * It is listed in {@code META-INF/services}, and is loaded only when codes are explained.
 */
public interface ErrorCatalog {
  /** A code and what leads to it. */
  record Entry(ErrorDescriptor descriptor, String cause) {}

  /** The entries of every catalog that {@code loader} finds, by code. */
  static SortedMap<String, Entry> load(ClassLoader loader) {
    SortedMap<String, Entry> entries = new TreeMap<>();
    for (var catalog : ServiceLoader.load(ErrorCatalog.class, loader).stream().toList()) {
      for (Field constant : catalog.type().getFields()) {
        if (constant.getType() == ErrorDescriptor.class) {
          add(entryOf(constant), catalog.type(), entries);
        }
      }
    }
    return entries;
  }

  private static void add(Entry entry, Class<?> catalog, SortedMap<String, Entry> entries) {
    String code = entry.descriptor().code();
    if (entries.putIfAbsent(code, entry) != null) {
      throw Errors.CONFIGURATION_INVALID
          .because(catalog.getName() + " defines " + code + " a second time")
          .with(ErrorField.REMEDY, "Give it another code, or take its jar off the class path.");
    }
  }

  private static Entry entryOf(Field constant) {
    try {
      ErrorDescriptor descriptor = (ErrorDescriptor) requireNonNull(constant.get(null));
      Cause cause = constant.getAnnotation(Cause.class);
      return new Entry(descriptor, cause == null ? "" : cause.value());
    } catch (IllegalAccessException e) {
      throw Errors.INTERNAL_FAILURE.causedBy(e);
    }
  }
}
