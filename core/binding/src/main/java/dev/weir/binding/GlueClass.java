package dev.weir.binding;

import static java.lang.classfile.ClassFile.ACC_PRIVATE;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.binding.bytecode.Bytecode;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.bytecode.HiddenClass;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.Converter;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A generated decoder or encoder. Its bytecode names no class of a user or a connector, so their
 * class loaders and access modifiers do not matter.
 */
public final class GlueClass extends HiddenClass {
  private final List<Object> fieldValues = new ArrayList<>();
  private final boolean hasOneInstance;
  private int names;

  public GlueClass(Class<?> implemented) {
    this(MethodHandles.lookup(), implemented, false);
  }

  private GlueClass(MethodHandles.Lookup lookup, Class<?> implemented, boolean hasOneInstance) {
    super(lookup, implemented);
    this.hasOneInstance = hasOneInstance;
  }

  /** A class whose fields are constants, which lets the JIT see into them. */
  public static GlueClass forOneInstance(MethodHandles.Lookup lookup, Class<?> implemented) {
    return new GlueClass(lookup, implemented, true);
  }

  /** Adds an instance field with this value, and returns the code that loads it. */
  Code field(Class<?> type, Object value) {
    if (hasOneInstance) {
      return constant(type, value);
    }
    fieldValues.add(value);
    return field(type);
  }

  /** For one shape and table, values of the same classes mean the same bytecode. */
  List<Object> fieldValues() {
    return fieldValues;
  }

  public String newName(String stem) {
    return stem + names++;
  }

  /** Adds a void instance method, and returns its call, whose operands are on the stack. */
  public Code privateMethod(String stem, Code body, Class<?>... parameters) {
    String name = newName(stem);
    method(name, ACC_PRIVATE, body, void.class, parameters);
    return code -> code.invokevirtual(self(), name, Bytecode.signature(void.class, parameters));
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

  /**
   * Runs one step for each field, and adds the failing field's name to an exception's path. The
   * field's number is a constant at each point, so it costs nothing once the JIT has compiled it.
   */
  Code eachField(List<Code> steps, List<? extends @Nullable String> fieldNames) {
    if (steps.isEmpty()) {
      return Code.NOTHING;
    }
    Code table = constant(String[].class, fieldNames.toArray(new String[0]));
    return code -> {
      int field = code.allocateLocal(TypeKind.INT);
      Code body =
          block -> {
            for (int i = 0; i < steps.size(); i++) {
              steps.get(i).emit(block.loadConstant(i).istore(field));
            }
          };
      Code handler =
          Code.of(table, block -> block.iload(field), Code.call(Glue.class, "within", 3));
      Code.rethrowing(body, WeirException.class, handler).emit(code.iconst_0().istore(field));
    };
  }

  @Override
  public byte[] bytes() {
    if (isTooLarge()) {
      throw Errors.CONFIGURATION_INVALID
          .because("the record and those in it have too many components")
          .with(ErrorField.REMEDY, "Use Row for the record, or for some of its parts.");
    }
    return super.bytes();
  }
}
