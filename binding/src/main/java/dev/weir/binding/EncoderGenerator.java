package dev.weir.binding;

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
import dev.weir.binding.conversion.Refusals;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Plans an encoder whose fields are a builder's writers. Each struct, column and list is a method,
 * so that none grows too large to JIT, and each writer has a call site of its own. Unless stated, a
 * piece of code takes the value to write from the stack.
 */
final class EncoderGenerator {
  /** More fields than a record can have. A wider struct is written from a plain row. */
  private static final int MAX_FIELDS = 256;

  private static final MethodTypeDesc TAKES_VALUE = MethodTypeDesc.of(CD_void, CD_Object);

  /** With more components, {@code encode} would itself be too long to inline. */
  private static final int MAX_ARGUMENTS = 40;

  /** HotSpot inlines no method of over 325 bytes, and has no other way to be asked not to. */
  private static final Code TOO_LONG_TO_INLINE =
      code -> IntStream.range(0, 326).forEach(_ -> code.nop());

  private static final Code ARGUMENT = code -> code.aload(1);

  private final GlueClass glue = new GlueClass(Encoder.class);
  private final boolean dropsUnknown;

  EncoderGenerator(boolean dropsUnknown) {
    this.dropsUnknown = dropsUnknown;
  }

  GlueClass plan(
      RecordType record, Type.Struct used, BlockBuilder<?> builder, Write.Fields writer) {
    glue.method(
        "builder",
        MethodTypeDesc.of(Code.describe(BlockBuilder.class)),
        ACC_PUBLIC,
        Code.of(glue.field(BlockBuilder.class, builder), CodeBuilder::areturn));
    glue.method(
        "encode",
        TAKES_VALUE,
        ACC_PUBLIC,
        Code.of(row(record, used, writer), CodeBuilder::return_));
    return glue;
  }

  /**
   * The body of {@code encode}. It only takes the record apart, and leaves the writing to a method
   * that is never inlined. So the JIT can inline it up to where the record is made, which need then
   * not be allocated, and compiles the writers once instead of once for each caller on the way.
   */
  private Code row(RecordType record, Type.Struct type, Write.Fields write) {
    List<Component> components = record.components();
    if (components.size() > MAX_ARGUMENTS) {
      return struct(record, type, write, this::ofArgument);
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
    Code body = struct(record, type, write, component -> requireNonNull(loads.get(component)));
    glue.method(
        "write", signature, ACC_PRIVATE, Code.of(TOO_LONG_TO_INLINE, body, CodeBuilder::return_));
    return Code.of(
        code -> code.aload(0),
        Code.of(components.stream().map(this::ofArgument).toList()),
        code -> code.invokevirtual(glue.self(), "write", signature));
  }

  /** Loads a component of the record in {@link #ARGUMENT}. */
  private Code ofArgument(Component component) {
    MethodHandle accessor = component.accessor();
    return Code.of(
        glue.constant(MethodHandle.class, accessor), ARGUMENT, Code.invokeExact(accessor.type()));
  }

  private static ClassDesc erased(Component component) {
    Class<?> declared = component.declaration().getType();
    return declared.isPrimitive() ? Code.describe(declared) : CD_Object;
  }

  /** Makes a method of code that finds its value in {@link #ARGUMENT}. */
  private Code method(String stem, Code body) {
    String name = glue.newName(stem);
    glue.method(name, TAKES_VALUE, ACC_PRIVATE, Code.of(body, CodeBuilder::return_));
    return code -> code.aload(0).swap().invokevirtual(glue.self(), name, TAKES_VALUE);
  }

  /** The body of a method. */
  private Code struct(
      RecordType record, Type.Struct type, Write.Fields write, Function<Component, Code> load) {
    List<String> names = Names.of(type);
    int[] sources = Names.match(names, Names.of(record.type()));
    List<Code> steps = new ArrayList<>();
    for (Write writer : write.fields()) {
      int index = steps.size();
      if (sources[index] < 0) {
        steps.add(signal(Write.OrAbsent.class, writer, "writeAbsent"));
      } else {
        Component component = record.components().get(sources[index]);
        steps.add(column(component, load.apply(component), type.fields().get(index), writer));
      }
    }
    return Code.eachField(steps, glue.constant(String[].class, names.toArray(String[]::new)));
  }

  /** Writes the value that {@code load} gives, in a method of its own. */
  private Code column(Component component, Code load, Field column, Write write) {
    Write inner = column.optional() ? ((Write.OrAbsent) write).value() : write;
    Code present =
        Code.of(
            column.optional() ? signal(Write.OrAbsent.class, write, "markPresent") : Code.NOTHING,
            orNull(component.use().javaType(), column.type(), column.nullable(), inner));
    ClassDesc parameter = erased(component);
    MethodTypeDesc signature = MethodTypeDesc.of(CD_void, parameter);
    String name = glue.newName("column");
    glue.method(
        name,
        signature,
        ACC_PRIVATE,
        Code.of(
            code -> code.loadLocal(TypeKind.from(parameter), 1),
            component.optional() ? unwrap(absent(column, write), present) : present,
            CodeBuilder::return_));
    return Code.of(
        code -> code.aload(0), load, code -> code.invokevirtual(glue.self(), name, signature));
  }

  /** Takes nothing from the stack. */
  private Code absent(Field column, Write write) {
    if (column.optional()) {
      return signal(Write.OrAbsent.class, write, "writeAbsent");
    }
    return column.nullable()
        ? signal(Write.OrNull.class, write, "writeNull")
        : Code.throwing(Code.call(Refusals.class, "absentValue", 0));
  }

  /** Opens an {@code Optional}. If that is itself null, so is the value. */
  private static Code unwrap(Code absent, Code present) {
    return code -> {
      Label write = code.newLabel();
      Label end = code.newLabel();
      code.dup().ifnull(write).checkcast(Code.describe(Optional.class)).aconst_null();
      Code.call(Optional.class, "orElse", 1).emit(code);
      code.dup().ifnonnull(write).pop();
      absent.emit(code);
      code.goto_(end).labelBinding(write);
      present.emit(code);
      code.labelBinding(end);
    };
  }

  private Code orNull(JavaType source, Type type, boolean nullable, Write write) {
    Code present =
        nullable
            ? Code.of(
                signal(Write.OrNull.class, write, "markPresent"),
                value(source, type, ((Write.OrNull) write).value()))
            : value(source, type, write);
    if (source.erased().isPrimitive()) {
      return present;
    }
    return Code.ifNull(
        nullable
            ? signal(Write.OrNull.class, write, "writeNull")
            : Code.throwing(Code.call(Refusals.class, "nullValue", 0)),
        present);
  }

  private Code value(JavaType source, Type type, Write write) {
    return switch (write) {
      case Write.Fields fields
          when source instanceof RecordType record
              && type instanceof Type.Struct struct
              && struct.fields().size() <= MAX_FIELDS ->
          method("struct", struct(record, struct, fields, this::ofArgument));
      case Write.Elements elements
          when source instanceof JavaType.ListOf list && type instanceof Type.ListOf column ->
          method("list", list(list, column, elements));
      case Write.OfBoolean _ -> primitive(source, type, Write.OfBoolean.class, write);
      case Write.OfLong _ -> primitive(source, type, Write.OfLong.class, write);
      case Write.OfDouble _ -> primitive(source, type, Write.OfDouble.class, write);
      case Write.OfObject _ ->
          Code.of(toPlain(source, type), pass(Object.class, Write.OfObject.class, write, "write"));
      default ->
          Code.of(
              toPlain(source, type),
              pass(Object.class, Consumer.class, PlainWriters.of(write, type), "accept"));
    };
  }

  private Code primitive(JavaType source, Type type, Class<?> writerType, Write write) {
    Code pass = pass(Primitives.carrier(type), writerType, write, "write");
    Code direct = Primitives.convert(source.type(), type, glue);
    if (direct != null && source instanceof JavaType.Scalar scalar) {
      Class<?> carrier = Primitives.carrier(scalar.type());
      return Code.of(Primitives.toCarrier(scalar.declared(), carrier), direct, pass);
    }
    return Code.of(toPlain(source, type), Primitives.unboxPlain(type), pass);
  }

  private Code toPlain(JavaType source, Type type) {
    return Code.of(Primitives.box(source.erased()), glue.convert(source.to(type, dropsUnknown)));
  }

  /** The body of a method. */
  private Code list(JavaType.ListOf source, Type.ListOf type, Write.Elements write) {
    Code element =
        orNull(
            source.element().javaType(), type.element(), type.nullableElements(), write.element());
    Code finish = pass(int.class, Write.Elements.class, write, "end");
    return code -> {
      int list = code.allocateLocal(TypeKind.REFERENCE);
      int size = code.allocateLocal(TypeKind.INT);
      int index = code.allocateLocal(TypeKind.INT);
      Code.of(ARGUMENT, Code.cast(List.class), Code.call(Glue.class, "indexable", 1)).emit(code);
      code.dup().astore(list);
      Code.call(List.class, "size", 0).emit(code);
      code.istore(size).iconst_0().istore(index);
      Label end = code.newLabel();
      Label next = code.newBoundLabel();
      code.iload(index).iload(size).if_icmpge(end).aload(list).iload(index);
      Code.of(Code.call(List.class, "get", 1), element).emit(code);
      code.iinc(index, 1).goto_(next).labelBinding(end).iload(size);
      finish.emit(code);
    };
  }

  /** Calls a writer with the value on the stack, which is of class {@code value}. */
  private Code pass(Class<?> value, Class<?> writerType, Object writer, String method) {
    boolean wide = TypeKind.from(value).slotSize() == 2;
    return Code.of(
        glue.field(writerType, writer),
        wide ? code -> code.dup_x2().pop() : CodeBuilder::swap,
        Code.call(writerType, method, 1));
  }

  /** Calls a writer's method that takes nothing. */
  private Code signal(Class<?> writerType, Write writer, String method) {
    return Code.of(glue.field(writerType, writer), Code.call(writerType, method, 0));
  }
}
