package dev.weir.binding.conversion;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the Java records of one class as rows of their components' values. */
public final class RecordRows {
  private static final ClassValue<RecordRows> READERS =
      new ClassCache<>(type -> new RecordRows(JacksonNames.componentsOf(type)));

  private static final ClassValue<RecordRows> WHOLE_READERS =
      new ClassCache<>(type -> new RecordRows(unannotated(type)));

  private static final ClassValue<Map<List<String>, RecordRows>> PARTIAL_READERS =
      new ClassCache<>(_ -> new ConcurrentHashMap<>());

  private final FieldNames names;
  private final Function<Object, @Nullable Object[]> accessors;

  /** A reader of some of a record's components. It is cached, since each generates a class. */
  public static RecordRows ofComponents(List<JacksonNames.Named> components) {
    if (components.isEmpty()) {
      return new RecordRows(components);
    }
    return PARTIAL_READERS
        .get(components.getFirst().declaration().getDeclaringRecord())
        .computeIfAbsent(
            components.stream().map(JacksonNames.Named::name).toList(),
            _ -> new RecordRows(components));
  }

  private RecordRows(List<JacksonNames.Named> components) {
    names = FieldNames.of(components.stream().map(JacksonNames.Named::name).toList());
    accessors = generate(components.stream().map(JacksonNames.Named::declaration).toList());
  }

  private static List<JacksonNames.Named> unannotated(Class<?> record) {
    return Arrays.stream(record.getRecordComponents())
        .map(component -> new JacksonNames.Named(component, component.getName()))
        .toList();
  }

  /** A handle from an {@code Object} to a primitive or an {@code Object}. */
  public static MethodHandle accessor(RecordComponent component) {
    try {
      MethodHandle handle =
          MethodHandles.lookup()
              .unreflect(makeAccessible(component.getAccessor(), component.getDeclaringRecord()));
      return handle.asType(handle.type().erase());
    } catch (IllegalAccessException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  /** Makes a member of a record accessible, even if the record is private. */
  public static <M extends AccessibleObject> M makeAccessible(M member, Class<?> record) {
    if (!member.trySetAccessible()) {
      throw Errors.CONFIGURATION_INVALID
          .because(record.getName() + " is not accessible")
          .with(ErrorField.REMEDY, "Open its package in module-info.java.");
    }
    return member;
  }

  /** Reads a record as sinks and error records see it, with Jackson's annotations applied. */
  public static Row of(Object record) {
    return READERS.get(record.getClass()).read(record);
  }

  /** Every component under its own name, whatever its annotations say. */
  public static Row whole(Object record) {
    return WHOLE_READERS.get(record.getClass()).read(record);
  }

  /** Does not convert the components. It unwraps an {@code Optional}, and omits an empty one. */
  public Row read(Object record) {
    @Nullable Object[] values;
    try {
      values = accessors.apply(record);
    } catch (Throwable thrown) {
      throw Errors.INTERNAL_FAILURE.wrap(thrown);
    }
    List<String> present = null;
    int size = 0;
    for (Object value : values) {
      if (!(value instanceof Optional<?> optional)) {
        values[size++] = value;
      } else if (optional.isPresent()) {
        values[size++] = optional.get();
      } else {
        present = present == null ? new ArrayList<>(names.asList()) : present;
        present.remove(size);
      }
    }
    return present == null
        ? Row.wrap(names, values)
        : Row.wrap(FieldNames.of(present), Arrays.copyOf(values, size));
  }

  /** One method that calls every accessor, and gives a new array of the results. */
  @SuppressWarnings("unchecked")
  private static Function<Object, @Nullable Object[]> generate(List<RecordComponent> components) {
    HiddenClass hidden = new HiddenClass(MethodHandles.lookup(), Function.class);
    List<Code> values = new ArrayList<>();
    for (RecordComponent component : components) {
      values.add(
          Code.of(
              hidden.invoke(accessor(component), Code.ARGUMENT), Code.box(component.getType())));
    }
    hidden.publicMethod("apply", Code.array(values), Object.class, Object.class);
    return (Function<Object, @Nullable Object[]>)
        HiddenClass.instantiate(hidden.define(), List.of());
  }
}
