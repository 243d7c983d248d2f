package dev.weir.binding;

import static dev.weir.binding.bytecode.Bytecode.describe;
import static dev.weir.binding.bytecode.Code.ARGUMENT;
import static dev.weir.binding.bytecode.Code.TOO_LONG_TO_INLINE;

import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.binding.RecordType.Component;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.RecordRows;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Plans the methods that read a Java record's components, and write each to its column. */
final class RecordWritePlanner {
  /** With more components, {@code encode} would itself be too long to inline. */
  private static final int MAX_ARGUMENTS = 40;

  private final EncoderGenerator generator;
  private final GlueClass glue;

  /** A record that occurs many times takes one constant for each component. */
  private final IdentityHashMap<Component, MethodHandle> accessors = new IdentityHashMap<>();

  RecordWritePlanner(EncoderGenerator generator, GlueClass glue) {
    this.generator = generator;
    this.glue = glue;
  }

  /** The body of a method whose argument is the record. */
  Code struct(RecordType record, Type.Struct type, Write.Fields write) {
    return columns(record, type, write, this::ofArgument);
  }

  /**
   * The body of {@code encode}. It only reads the components, and passes them to a method that is
   * never inlined. The JIT can then inline {@code encode} into the code that creates the record,
   * which removes the allocation, and it compiles the writers once instead of once for each caller.
   */
  Code encode(RecordType record, Type.Struct type, Write.Fields write) {
    List<Component> components = record.components();
    if (components.size() > MAX_ARGUMENTS) {
      return struct(record, type, write);
    }
    Code body =
        columns(
            record, type, write, component -> parameter(component, components.indexOf(component)));
    Class<?>[] parameters = components.stream().map(Component::erased).toArray(Class[]::new);
    return Code.of(
        Code.THIS,
        Code.of(components.stream().map(this::ofArgument).toList()),
        glue.privateMethod("write", Code.of(TOO_LONG_TO_INLINE, body), parameters));
  }

  private static Code parameter(Component component, int index) {
    return code -> code.loadLocal(TypeKind.from(component.erased()), code.parameterSlot(index));
  }

  private Code columns(
      RecordType record, Type.Struct type, Write.Fields write, Function<Component, Code> load) {
    List<String> names = Names.of(type);
    int[] sources = Names.match(names, Names.of(record.type()));
    List<Code> steps = new ArrayList<>();
    for (Write writer : write.fields()) {
      int index = steps.size();
      if (sources[index] < 0) {
        steps.add(generator.callWriter(Write.OrAbsent.class, writer, "writeAbsent"));
      } else {
        Component component = record.components().get(sources[index]);
        steps.add(column(component, load.apply(component), type.fields().get(index), writer));
      }
    }
    return glue.eachField(steps, names);
  }

  /** Writes the value that {@code load} gives, in a method of its own. */
  private Code column(Component component, Code load, Field column, Write write) {
    Code present = generator.present(component.use().javaType(), column, write);
    Code body =
        Code.of(
            parameter(component, 0),
            component.optional() ? unwrap(generator.absent(column, write), present) : present);
    return Code.of(Code.THIS, load, glue.privateMethod("column", body, component.erased()));
  }

  /** Loads a component of the record that is the method's argument. */
  private Code ofArgument(Component component) {
    return glue.invoke(
        accessors.computeIfAbsent(
            component, _ -> RecordRows.accessor(component.named().declaration())),
        ARGUMENT);
  }

  /** Unwraps an {@code Optional}. A null {@code Optional} is written as a null value. */
  private static Code unwrap(Code absent, Code present) {
    return code -> {
      Label write = code.newLabel();
      Label end = code.newLabel();
      code.dup().ifnull(write).checkcast(describe(Optional.class)).aconst_null();
      Code.call(Optional.class, "orElse", 1).emit(code);
      code.dup().ifnonnull(write).pop();
      absent.emit(code);
      code.goto_(end).labelBinding(write);
      present.emit(code);
      code.labelBinding(end);
    };
  }
}
