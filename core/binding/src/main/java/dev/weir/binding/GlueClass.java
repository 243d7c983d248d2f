package dev.weir.binding;

import static dev.weir.binding.bytecode.Bytecode.describe;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.binding.bytecode.HiddenClass;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.Converter;
import java.lang.classfile.ClassBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;

/**
 * Collects the methods and fields of one generated decoder or encoder. Its bytecode names no class
 * of a user or a connector, so their class loaders and access modifiers do not matter.
 */
final class GlueClass {
  /** This many fit the JVM's constant pool beside the constants. */
  private static final int MAX_METHODS = 5_400;

  private record Method(String name, MethodTypeDesc type, int flags, Code body) {}

  private final HiddenClass hidden;
  private final Class<?> implemented;
  private final List<Method> methods = new ArrayList<>();
  private final List<Object> fieldValues = new ArrayList<>();
  private int names;

  GlueClass(Class<?> implemented) {
    this.hidden =
        new HiddenClass(
            MethodHandles.lookup(), "Generated" + implemented.getSimpleName(), Object.class);
    this.implemented = implemented;
  }

  Code constant(Class<?> type, Object value) {
    return hidden.constant(type, value)::accept;
  }

  /** Adds an instance field with this value, and returns the code that loads it. */
  Code field(Class<?> type, Object value) {
    fieldValues.add(value);
    return hidden.field(type)::accept;
  }

  /** Converts the reference on the stack, which is not null. */
  Code convert(Conversion conversion) {
    if (conversion.isIdentity()) {
      return Code.NOTHING;
    }
    return Code.of(
        constant(Converter.class, conversion.converter()),
        code -> code.swap().iconst_0(),
        Code.call(Converter.class, "convert", 2));
  }

  ClassDesc self() {
    return hidden.self();
  }

  String newName(String stem) {
    return stem + names++;
  }

  void method(String name, MethodTypeDesc type, int flags, Code body) {
    methods.add(new Method(name, type, flags, body));
  }

  Constructor<?> define() {
    return hidden.define(bytes());
  }

  /**
   * Creates an instance with this object's field values. The class may have been defined by another
   * {@code GlueClass} with equal {@link #fieldClasses()}.
   */
  Object instantiate(Constructor<?> defined) {
    return HiddenClass.instantiate(defined, fieldValues);
  }

  /**
   * The classes of the field values. For one shape and table, equal classes mean equal bytecode.
   */
  List<Class<?>> fieldClasses() {
    return fieldValues.stream().<Class<?>>map(Object::getClass).toList();
  }

  byte[] bytes() {
    if (methods.size() > MAX_METHODS || hidden.isTooLarge()) {
      throw Errors.CONFIGURATION_INVALID
          .because("the record and those in it have too many components")
          .with(ErrorField.REMEDY, "Use Row for the record, or for some of its parts.");
    }
    return hidden.build(this::declare);
  }

  private void declare(ClassBuilder type) {
    type.withInterfaceSymbols(describe(implemented));

    for (Method method : methods) {
      type.withMethodBody(method.name, method.type, method.flags, method.body::emit);
    }
  }
}
