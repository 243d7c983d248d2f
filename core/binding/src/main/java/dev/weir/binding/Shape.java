package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.ClassCache;

/** The struct type of a record class, for {@link Binder}. Immutable and thread-safe. */
public final class Shape<T> {
  private static final ClassValue<JavaType> RECORDS =
      new ClassCache<>(type -> new Introspector().record(type));

  private final Class<T> type;
  private final JavaType javaType;

  private Shape(Class<T> type, JavaType javaType) {
    this.type = type;
    this.javaType = javaType;
  }

  /**
   * The shape of a Java record, or the open struct for {@link Row}. Any other class is {@link
   * Errors#CONFIGURATION_INVALID}, as is a record with a component of an unsupported class.
   */
  public static <T> Shape<T> of(Class<T> type) {
    if (type == Row.class) {
      return new Shape<>(type, JavaType.Plain.ROW);
    }
    if (!type.isRecord()) {
      throw Errors.CONFIGURATION_INVALID.because(
          type.getName() + " is neither a Java record nor Row");
    }
    return new Shape<>(type, RECORDS.get(type));
  }

  public Class<T> type() {
    return type;
  }

  /** The fields. A recursive reference has the type {@code any}. */
  public Type.Struct struct() {
    return (Type.Struct) javaType.type();
  }

  JavaType javaType() {
    return javaType;
  }

  @Override
  public String toString() {
    return type.getSimpleName() + " " + struct();
  }
}
