package dev.weir.binding.conversion;

import static dev.weir.api.type.Type.Simple.ANY;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Conversions into lists and maps, given those of their elements, keys and values. */
public final class ContainerConversions {
  /** How deep lists, maps and structs may nest. It also stops a value that contains itself. */
  static final int MAX_DEPTH = 500;

  private ContainerConversions() {}

  public static Conversion toList(Type from, Type.ListOf to, Function<Type, Conversion> elements) {
    if (!((from == ANY ? ValueKind.LIST.type() : from) instanceof Type.ListOf source)) {
      throw ConversionErrors.mismatch(from, to);
    }
    Conversion element = elements.apply(source.element());
    return new Conversion((value, depth) -> convertList(value, to, element, deeper(depth)));
  }

  public static Conversion toMap(
      Type from,
      Type.MapOf to,
      Function<Type, Conversion> keys,
      Function<Type, Conversion> values) {
    Type.MapOf source = asMap(from, to, values);
    Conversion key = keys.apply(source.key());
    Conversion value = values.apply(source.value());
    return new Conversion((map, depth) -> convertMap(map, to, key, value, deeper(depth)));
  }

  /** An unmodifiable map of the first {@code size} items: a key, its value, and so on. */
  public static Map<Object, @Nullable Object> mapOf(@Nullable Object[] items, int size) {
    if (size == 0) {
      return Collections.emptyMap();
    }
    Map<Object, @Nullable Object> map = LinkedHashMap.newLinkedHashMap(size / 2);
    for (int i = 0; i < size; i += 2) {
      Object key = items[i];
      if (key == null) {
        throw ConversionErrors.nullValue();
      }
      map.put(key, items[i + 1]);
      if (map.size() <= i / 2) {
        throw ConversionErrors.invalid(key, "two entries of the map have the same key");
      }
    }
    return Collections.unmodifiableMap(map);
  }

  static int deeper(int depth) {
    if (depth >= MAX_DEPTH) {
      throw Errors.VALUE_INVALID.because("the value nests deeper than " + MAX_DEPTH + " levels");
    }
    return depth + 1;
  }

  static @Nullable Object convertPart(
      @Nullable Object value, boolean nullable, Conversion conversion, int depth) {
    if (value != null) {
      return conversion.converter().convert(value, depth);
    }
    if (!nullable) {
      throw ConversionErrors.nullValue();
    }
    return null;
  }

  private static Type.MapOf asMap(Type from, Type to, Function<Type, Conversion> values) {
    if (from instanceof Type.Struct struct) {
      for (Field field : struct.fields()) {
        ConversionErrors.within(field.name(), () -> values.apply(field.type()));
      }
      return new Type.MapOf(Type.TEXT, ANY, true);
    }
    if ((from == ANY ? ValueKind.MAP.type() : from) instanceof Type.MapOf map) {
      return map;
    }
    throw ConversionErrors.mismatch(from, to);
  }

  private static Object convertList(Object value, Type.ListOf to, Conversion element, int depth) {
    if (!(value instanceof Collection<?> collection)) {
      throw ConversionErrors.wrongKind(value, to);
    }
    @Nullable Object[] elements = new Object[collection.size()];
    int size = 0;
    for (Object item : collection) {
      elements[size++] = convertPart(item, to.nullableElements(), element, depth);
    }
    return FixedList.wrap(elements, size);
  }

  private static Object convertMap(
      Object source, Type.MapOf to, Conversion key, Conversion value, int depth) {
    if (!((source instanceof Record ? RecordRows.of(source) : source) instanceof Map<?, ?> map)) {
      throw ConversionErrors.wrongKind(source, to);
    }
    @Nullable Object[] items = new Object[2 * map.size()];
    int size = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      items[size++] = convertPart(entry.getKey(), false, key, depth);
      items[size++] = convertPart(entry.getValue(), to.nullableValues(), value, depth);
    }
    return mapOf(items, size);
  }
}
