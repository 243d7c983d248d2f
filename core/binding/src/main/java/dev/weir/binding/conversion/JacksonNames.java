package dev.weir.binding.conversion;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Applies Jackson's annotations that name or ignore a record's components and an enum's constants,
 * and refuses those that Weir cannot apply. It matches them by their simple names, so it works with
 * any version of Jackson and needs none.
 */
public final class JacksonNames {
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "JsonAlias",
          "JsonAnyGetter",
          "JsonAnySetter",
          "JsonBackReference",
          "JsonGetter",
          "JsonUnwrapped",
          "JsonValue");

  private static final ClassValue<String[]> CONSTANTS = new ClassCache<>(JacksonNames::constantsOf);

  /** A component that is not ignored, and the name of its field. */
  public record Named(RecordComponent declaration, String name) {}

  private interface Reflection<T> {
    T call() throws ReflectiveOperationException;
  }

  private JacksonNames() {}

  /** The components that are read and written, in their order. */
  public static List<Named> componentsOf(Class<?> record) {
    List<Class<?>> types = withInterfaces(record).toList();
    Map<String, Annotation> ofRecord = annotationsOf(types.toArray(Class<?>[]::new));
    Map<String, Map<String, Annotation>> ofGetters = new HashMap<>();
    for (Class<?> type : types) {
      for (Method method : type.getDeclaredMethods()) {
        if (method.getParameterCount() == 0) {
          ofGetters
              .computeIfAbsent(method.getName(), _ -> new HashMap<>())
              .putAll(annotationsOf(method));
        }
      }
    }
    List<String> ignored = listed(ofRecord.get("JsonIgnoreProperties"));
    List<String> included = listed(ofRecord.get("JsonIncludeProperties"));
    RecordComponent[] components = record.getRecordComponents();
    AnnotatedElement[] parameters = canonicalConstructor(record).getParameters();
    List<Named> named = new ArrayList<>();
    for (int i = 0; i < components.length; i++) {
      RecordComponent component = components[i];
      Map<String, Annotation> annotations = requireNonNull(ofGetters.remove(component.getName()));
      annotations.putAll(
          annotationsOf(
              reflect(() -> record.getDeclaredField(component.getName())), parameters[i]));
      String name = nameOr(translated(component, ofRecord.get("JsonNaming")), annotations);
      boolean isIgnored =
          isOn(annotations.get("JsonIgnore"))
              || isOn(annotationsOf(component.getType()).get("JsonIgnoreType"))
              || ignored.contains(name)
              || ignored.contains(component.getName())
              || !(included.isEmpty() || included.contains(name));
      if (!isIgnored) {
        requireSupported(component, annotations);
        if (named.stream().anyMatch(earlier -> earlier.name.equals(name))) {
          throw refusal(component.getName(), "two components have the name " + name);
        }
        named.add(new Named(component, name));
      }
    }
    ofGetters.forEach(
        (method, annotations) -> {
          if (annotations.containsKey("JsonProperty")
              || !Collections.disjoint(annotations.keySet(), UNSUPPORTED)) {
            throw refusal(method, "Weir writes a record's components, and no other properties");
          }
        });
    return named;
  }

  /** The type comes last, so that its own annotations replace those that it inherits. */
  private static Stream<Class<?>> withInterfaces(Class<?> type) {
    return Stream.concat(
        Stream.of(type.getInterfaces()).flatMap(JacksonNames::withInterfaces), Stream.of(type));
  }

  /** The name of an enum constant in data, after {@code @JsonProperty}. */
  @SuppressWarnings("EnumOrdinal") // The table is made from the same class.
  public static String of(Enum<?> constant) {
    return CONSTANTS.get(constant.getDeclaringClass())[constant.ordinal()];
  }

  private static String[] constantsOf(Class<?> type) {
    return Stream.of(type.getEnumConstants())
        .map(constant -> ((Enum<?>) constant).name())
        .map(name -> nameOr(name, annotationsOf(reflect(() -> type.getField(name)))))
        .toArray(String[]::new);
  }

  public static Constructor<?> canonicalConstructor(Class<?> record) {
    Class<?>[] types =
        Stream.of(record.getRecordComponents()).map(RecordComponent::getType).toArray(Class[]::new);
    return reflect(() -> record.getDeclaredConstructor(types));
  }

  private static void requireSupported(
      RecordComponent component, Map<String, Annotation> annotations) {
    for (Map.Entry<String, Annotation> entry : annotations.entrySet()) {
      String name = entry.getKey();
      boolean isOneWay =
          name.equals("JsonProperty")
              && attribute(entry.getValue(), "access").toString().endsWith("_ONLY");
      boolean namesOneWay =
          (name.equals("JsonSetter") && !attribute(entry.getValue(), "value").equals(""))
              || (name.endsWith("Properties") && !listed(entry.getValue()).isEmpty());
      if (isOneWay || namesOneWay || UNSUPPORTED.contains(name)) {
        throw refusal(component.getName(), "Weir cannot apply @" + name + " as it is used here");
      }
    }
  }

  private static String nameOr(String implicit, Map<String, Annotation> annotations) {
    Annotation property = annotations.get("JsonProperty");
    String explicit = property == null ? "" : (String) attribute(property, "value");
    return explicit.isEmpty() ? implicit : explicit;
  }

  /** Jackson's own strategies need only the name, so the other arguments are null. */
  private static String translated(RecordComponent component, @Nullable Annotation naming) {
    if (naming == null) {
      return component.getName();
    }
    Class<?> strategy = (Class<?>) attribute(naming, "value");
    try {
      Method nameForField =
          Stream.of(strategy.getMethods())
              .filter(method -> method.getName().equals("nameForField"))
              .findFirst()
              .orElseThrow(NoSuchMethodException::new);
      Object instance =
          RecordRows.makeAccessible(strategy.getDeclaredConstructor(), strategy).newInstance();
      return (String) nameForField.invoke(instance, null, null, component.getName());
    } catch (ReflectiveOperationException _) {
      throw refusal(
          component.getName(), "Weir cannot apply the naming strategy " + strategy.getName());
    }
  }

  private static Map<String, Annotation> annotationsOf(AnnotatedElement... elements) {
    Map<String, Annotation> annotations = new HashMap<>();
    for (AnnotatedElement element : elements) {
      for (Annotation annotation : element.getAnnotations()) {
        Class<?> type = annotation.annotationType();
        if (type.getName().contains(".jackson.")) {
          annotations.put(type.getSimpleName(), annotation);
        }
      }
    }
    return annotations;
  }

  private static boolean isOn(@Nullable Annotation flag) {
    return flag != null && (Boolean) attribute(flag, "value");
  }

  private static List<String> listed(@Nullable Annotation names) {
    return names == null ? List.of() : Arrays.asList((String[]) attribute(names, "value"));
  }

  private static Object attribute(Annotation annotation, String name) {
    return reflect(() -> annotation.annotationType().getMethod(name).invoke(annotation));
  }

  private static <T> T reflect(Reflection<T> reflection) {
    try {
      return reflection.call();
    } catch (ReflectiveOperationException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  private static WeirException refusal(String member, String reason) {
    return Errors.CONFIGURATION_INVALID
        .because(reason)
        .with(
            ErrorField.REMEDY,
            "Give the pipeline a record of its own, with at most @JsonProperty, @JsonNaming and @JsonIgnore.")
        .within(member);
  }
}
