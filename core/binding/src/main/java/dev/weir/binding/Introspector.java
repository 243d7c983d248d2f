package dev.weir.binding;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.binding.JavaType.Use;
import dev.weir.binding.bytecode.Bytecode;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.JacksonNames;
import dev.weir.binding.conversion.ValueKind;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the {@link RecordType} of a record class and of those in it, by reflection. */
final class Introspector {
  private final Map<Class<?>, JavaType> records = new HashMap<>();

  JavaType record(Class<?> type) {
    JavaType known = records.get(type);
    if (known != null) {
      return known;
    }
    RecordType record = new RecordType(JacksonNames.canonicalConstructor(type));
    records.put(type, new JavaType.Enclosing(record));
    boolean marked = isNullMarked(type);
    List<RecordType.Component> components = new ArrayList<>();
    for (JacksonNames.Named named : JacksonNames.componentsOf(type)) {
      components.add(ConversionErrors.within(named.name(), () -> component(named, marked)));
    }
    record.complete(components);
    records.put(type, record);
    return record;
  }

  private RecordType.Component component(JacksonNames.Named named, boolean marked) {
    RecordComponent declared = named.declaration();
    AnnotatedType type = declared.getAnnotatedType();
    boolean optional = declared.getType() == Optional.class;
    boolean reference = !declared.getType().isPrimitive();
    boolean annotated =
        reference && (has(type, "Nullable") || has(declared.getAccessor(), "Nullable"));
    JavaType javaType = optional ? argument(type, 0, marked).javaType() : javaType(type, marked);
    Use use = new Use(javaType, annotated || (reference && !marked));
    return new RecordType.Component(named, use, optional, optional || annotated);
  }

  private JavaType javaType(AnnotatedType annotated, boolean marked) {
    java.lang.reflect.Type generic = annotated.getType();
    if (!((generic instanceof ParameterizedType parameterized
            ? parameterized.getRawType()
            : generic)
        instanceof Class<?> type)) {
      throw unsupported(generic);
    }
    if (type == Object.class || type == Row.class) {
      return type == Row.class ? JavaType.Plain.ROW : JavaType.Plain.ANY;
    }
    if (type == List.class) {
      return new JavaType.ListOf(argument(annotated, 0, marked));
    }
    if (type == Map.class) {
      return new JavaType.MapOf(
          argument(annotated, 0, marked).javaType(), argument(annotated, 1, marked));
    }
    if (type.isRecord()) {
      return record(type);
    }
    ValueKind kind = ValueKind.ofClass(Bytecode.boxed(type));
    if (!kind.isScalar() || (kind == ValueKind.ENUM && !type.isEnum())) {
      throw unsupported(generic);
    }
    return new JavaType.Scalar(type, kind);
  }

  private Use argument(AnnotatedType owner, int index, boolean marked) {
    if (!(owner instanceof AnnotatedParameterizedType parameterized)) {
      return Use.ANY;
    }
    AnnotatedType argument = parameterized.getAnnotatedActualTypeArguments()[index];
    if (argument instanceof AnnotatedWildcardType wildcard) {
      argument = wildcard.getAnnotatedUpperBounds()[0];
      marked &= argument.getType() != Object.class;
    }
    return new Use(javaType(argument, marked), !marked || has(argument, "Nullable"));
  }

  /** As in JSpecify, the innermost {@code @NullMarked} or {@code @NullUnmarked} decides. */
  private static boolean isNullMarked(Class<?> type) {
    List<@Nullable AnnotatedElement> scopes = new ArrayList<>();
    for (Class<?> scope = type; scope != null; scope = scope.getEnclosingClass()) {
      scopes.add(scope);
      scopes.add(scope.getEnclosingMethod());
      scopes.add(scope.getEnclosingConstructor());
    }
    scopes.add(type.getPackage());
    scopes.add(type.getModule());
    for (AnnotatedElement scope : scopes) {
      if (scope != null && (has(scope, "NullMarked") || has(scope, "NullUnmarked"))) {
        return !has(scope, "NullUnmarked");
      }
    }
    return false;
  }

  /** Compares simple names, as a record in another class loader may have its own JSpecify. */
  private static boolean has(AnnotatedElement element, String annotationName) {
    return Stream.of(element.getDeclaredAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals(annotationName));
  }

  private static WeirException unsupported(java.lang.reflect.Type type) {
    return Errors.CONFIGURATION_INVALID
        .because("a record's component cannot hold a " + type.getTypeName())
        .with(
            ErrorField.REMEDY,
            "Use a primitive or its box, String, byte[], BigInteger, BigDecimal, UUID, a java.time"
                + " class, an enum, List, Map, a record, Row or Object.");
  }
}
