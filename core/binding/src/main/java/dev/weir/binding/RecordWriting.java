package dev.weir.binding;

import static dev.weir.binding.EncoderGenerator.ARGUMENT;
import static dev.weir.binding.EncoderGenerator.TAKES_VALUE;
import static dev.weir.binding.EncoderGenerator.TOO_LONG_TO_INLINE;
import static dev.weir.binding.bytecode.Bytecode.describe;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.util.Objects.requireNonNull;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.binding.RecordType.Component;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.RecordRows;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Plans the methods that read a Java record's components, and write each component to its column.
 */
final class RecordWriting {
  /** With more components, {@code encode} would itself be too long to inline. */
  private static final int MAX_ARGUMENTS = 40;

  private final EncoderGenerator generator;
  private final GlueClass glue;

  /** A record that occurs many times takes one constant for each component. */
  private final IdentityHashMap<Component, MethodHandle> accessors = new IdentityHashMap<>();

  RecordWriting(EncoderGenerator generator, GlueClass glue) {
    this.generator = generator;
    this.glue = glue;
  }

  /** Adds the methods of an {@link Encoder}. */
  void plan(RecordType record, Type.Struct used, BlockBuilder<?> builder, Write.Fields writer) {
    glue.method(
        "builder",
        MethodTypeDesc.of(describe(BlockBuilder.class)),
        ACC_PUBLIC,
        Code.of(glue.field(BlockBuilder.class, builder), CodeBuilder::areturn));
    glue.method(
        "encode",
        TAKES_VALUE,
        ACC_PUBLIC,
        Code.of(row(record, used, writer), CodeBuilder::return_));
  }

  /** The body of a method that finds a record in {@link EncoderGenerator#ARGUMENT}. */
  Code struct(RecordType record, Type.Struct type, Write.Fields write) {
    return columns(record, type, write, this::ofArgument);
  }

  /**
   * The body of {@code encode}. It only reads the components, and passes them to a method that is
   * never inlined. The JIT can then inline {@code encode} into the code that creates the record,
   * which removes the allocation, and it compiles the writers once instead of once for each caller.
   */
  private Code row(RecordType record, Type.Struct type, Write.Fields write) {
    List<Component> components = record.components();
    if (components.size() > MAX_ARGUMENTS) {
      return struct(record, type, write);
    }
    List<ClassDesc> parameters = new ArrayList<>();
    IdentityHashMap<Component, Code> loads = new IdentityHashMap<>();
    int nextSlot = 1;
    for (Component component : components) {
      ClassDesc parameter = erased(component);
      int slot = nextSlot;
      parameters.add(parameter);
      loads.put(component, code -> code.loadLocal(TypeKind.from(parameter), slot));
      nextSlot += TypeKind.from(parameter).slotSize();
    }
    MethodTypeDesc signature = MethodTypeDesc.of(CD_void, parameters);
    Code body = columns(record, type, write, component -> requireNonNull(loads.get(component)));
    glue.method(
        "write", signature, ACC_PRIVATE, Code.of(TOO_LONG_TO_INLINE, body, CodeBuilder::return_));
    return Code.of(
        code -> code.aload(0),
        Code.of(components.stream().map(this::ofArgument).toList()),
        code -> code.invokevirtual(glue.self(), "write", signature));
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
    return Code.eachField(steps, glue.constant(String[].class, names.toArray(String[]::new)));
  }

  /** Writes the value that {@code load} gives, in a method of its own. */
  private Code column(Component component, Code load, Field column, Write write) {
    Code present = generator.present(component.use().javaType(), column, write);
    ClassDesc parameter = erased(component);
    MethodTypeDesc signature = MethodTypeDesc.of(CD_void, parameter);
    String name = glue.newName("column");
    glue.method(
        name,
        signature,
        ACC_PRIVATE,
        Code.of(
            code -> code.loadLocal(TypeKind.from(parameter), 1),
            component.optional() ? unwrap(generator.absent(column, write), present) : present,
            CodeBuilder::return_));
    return Code.of(
        code -> code.aload(0), load, code -> code.invokevirtual(glue.self(), name, signature));
  }

  /** Loads a component of the record that is the method's argument. */
  private Code ofArgument(Component component) {
    MethodHandle accessor =
        accessors.computeIfAbsent(component, _ -> RecordRows.accessor(component.declaration()));
    return Code.of(
        glue.constant(MethodHandle.class, accessor), ARGUMENT, Code.invokeExact(accessor.type()));
  }

  private static ClassDesc erased(Component component) {
    Class<?> declared = component.declaration().getType();
    return declared.isPrimitive() ? describe(declared) : CD_Object;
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
