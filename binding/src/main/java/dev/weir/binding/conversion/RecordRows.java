package dev.weir.binding.conversion;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the Java records of one class by reflection, as rows of their components' values. */
public final class RecordRows {
  private static final ClassValue<RecordRows> READERS =
      new ClassValue<>() {
        @Override
        protected RecordRows computeValue(Class<?> type) {
          return new RecordRows(List.of(type.getRecordComponents()));
        }
      };

  private final FieldNames names;
  private final Method[] accessors;

  /** A reader of just these components. */
  public RecordRows(List<RecordComponent> components) {
    names = FieldNames.of(components.stream().map(RecordComponent::getName).toList());
    accessors =
        components.stream()
            .map(component -> opened(component.getAccessor(), component.getDeclaringRecord()))
            .toArray(Method[]::new);
  }

  /** Makes a member of a record usable, whatever the record's access. */
  public static <M extends AccessibleObject> M opened(M member, Class<?> record) {
    if (!member.trySetAccessible()) {
      throw Errors.CONFIGURATION_INVALID
          .because(record.getName() + " is not accessible")
          .with(ErrorField.REMEDY, "Open its package in module-info.java.");
    }
    return member;
  }

  public static Row of(Object record) {
    return READERS.get(record.getClass()).read(record);
  }

  /** The values are as the record holds them, but an {@code Optional} is its content or absent. */
  public Row read(Object record) {
    @Nullable Object[] values = new Object[accessors.length];
    List<String> present = null;
    int size = 0;
    for (int i = 0; i < accessors.length; i++) {
      Object value = get(accessors[i], record);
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

  private static @Nullable Object get(Method accessor, Object record) {
    try {
      return accessor.invoke(record);
    } catch (InvocationTargetException thrown) {
      throw Errors.INTERNAL_FAILURE.wrap(thrown.getTargetException());
    } catch (IllegalAccessException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }
}
