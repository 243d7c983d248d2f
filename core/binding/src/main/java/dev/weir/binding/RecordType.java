package dev.weir.binding;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.JacksonNames;
import dev.weir.binding.conversion.RecordRows;
import dev.weir.binding.conversion.StructConverter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type of a Java record. Its components are set later, because they may refer to it. */
final class RecordType implements JavaType {
  /** A method handle's own arguments take some of a constructor's 255 slots. */
  private static final int MAX_HANDLE_SLOTS = 250;

  /**
   * @param use its type, or what is inside it if it is {@code optional}
   * @param mayBeMissing whether a schema with no such field is accepted
   */
  record Component(JacksonNames.Named named, Use use, boolean optional, boolean mayBeMissing) {
    String name() {
      return named.name();
    }

    Class<?> erased() {
      return use.javaType().erased();
    }

    Field field() {
      return new Field(name(), use.javaType().type(), use.nullable(), optional);
    }

    private StructConverter.Target target() {
      JavaType type = use.javaType();
      return optional
          ? new StructConverter.Target(
              field(), true, Optional.empty(), source -> type.from(source).then(Optional::of))
          : new StructConverter.Target(field(), mayBeMissing, null, type::from);
    }
  }

  private final Constructor<?> constructor;
  private List<Component> components = List.of();

  /** For each of the constructor's parameters, the index of its component, or -1 if ignored. */
  private int[] parameters = {};

  private Type.Struct struct = Type.Struct.of();
  private volatile @Nullable Conversion fromAny;

  RecordType(Constructor<?> constructor) {
    this.constructor = RecordRows.makeAccessible(constructor, constructor.getDeclaringClass());
  }

  void complete(List<Component> all) {
    components = List.copyOf(all);
    List<String> bound =
        all.stream().map(component -> component.named.declaration().getName()).toList();
    parameters =
        Arrays.stream(constructor.getDeclaringClass().getRecordComponents())
            .mapToInt(declared -> bound.indexOf(declared.getName()))
            .toArray();
    struct = new Type.Struct(all.stream().map(Component::field).toList(), false);
  }

  List<Component> components() {
    return components;
  }

  @Override
  public Type.Struct type() {
    return struct;
  }

  @Override
  public Conversion from(Type source) {
    return StructConverter.of(
        source,
        components.stream().map(Component::target).toList(),
        StructConverter.Unknown.DROP,
        (_, values) -> construct(values));
  }

  /** The constructor with its classes erased, or null if it is too wide for a method handle. */
  @Nullable MethodHandle constructorHandle() {
    int slots = 0;
    for (Class<?> parameter : constructor.getParameterTypes()) {
      slots += parameter == long.class || parameter == double.class ? 2 : 1;
    }
    if (slots > MAX_HANDLE_SLOTS) {
      return null;
    }
    try {
      MethodHandle handle = MethodHandles.lookup().unreflectConstructor(constructor);
      for (int i = parameters.length - 1; i >= 0; i--) {
        if (parameters[i] < 0) {
          handle =
              MethodHandles.insertArguments(handle, i, new @Nullable Object[] {ignoredValue(i)});
        }
      }
      return handle.asType(handle.type().erase());
    } catch (IllegalAccessException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  Object construct(@Nullable Object[] values) {
    @Nullable Object[] arguments = values;
    if (values.length < parameters.length) {
      arguments = new Object[parameters.length];
      for (int i = 0; i < parameters.length; i++) {
        arguments[i] = parameters[i] < 0 ? ignoredValue(i) : values[parameters[i]];
      }
    }
    try {
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException thrown) {
      throw rejected(thrown.getTargetException());
    } catch (ReflectiveOperationException impossible) {
      throw Errors.INTERNAL_FAILURE.causedBy(impossible);
    }
  }

  /** Null, zero, false or an empty {@code Optional}. */
  private @Nullable Object ignoredValue(int parameter) {
    Class<?> type = constructor.getParameterTypes()[parameter];
    return type == Optional.class ? Optional.empty() : Array.get(Array.newInstance(type, 1), 0);
  }

  /** Converts an exception from the record's constructor to a record error. */
  static WeirException rejected(Throwable thrown) {
    if (thrown instanceof VirtualMachineError || thrown instanceof LinkageError) {
      throw (Error) thrown;
    }
    return Errors.CHECK_FAILED
        .wrap(thrown)
        .with(ErrorField.REASON, "the record's constructor refused the values");
  }

  /** The conversion from {@code any}, shared by all levels of a recursive record. */
  Conversion fromAny() {
    Conversion bound = fromAny;
    if (bound == null) {
      bound = from(Type.ANY);
      fromAny = bound;
    }
    return bound;
  }
}
