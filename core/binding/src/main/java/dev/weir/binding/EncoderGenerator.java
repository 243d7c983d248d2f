package dev.weir.binding;

import static dev.weir.binding.bytecode.Code.ARGUMENT;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.bytecode.Bytecode;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.conversion.ConversionErrors;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.ValueKind;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Generates an encoder that holds a block builder's writers in its fields. Each struct, column and
 * list gets a method, so that none is too large for the JIT and each writer has its own call site.
 * Unless stated otherwise, a fragment takes the value to write from the stack.
 */
public final class EncoderGenerator {
  /** More fields than a record can have. A wider struct is written from a plain row. */
  static final int MAX_FIELDS = 256;

  private static final JavaType.ListOf ANY_LIST = new JavaType.ListOf(JavaType.Use.ANY);

  private final GlueClass glue;
  private final RecordWritePlanner records;
  private final boolean dropsUnknown;

  EncoderGenerator(Class<?> implemented, boolean dropsUnknown) {
    this(new GlueClass(implemented), dropsUnknown);
  }

  public EncoderGenerator(GlueClass glue, boolean dropsUnknown) {
    this.glue = glue;
    this.records = new RecordWritePlanner(this, glue);
    this.dropsUnknown = dropsUnknown;
  }

  /** Plans an {@link Encoder}. */
  GlueClass planRecords(
      RecordType record, Type.Struct used, BlockBuilder<?> builder, Write.Fields write) {
    glue.publicMethod("builder", glue.field(BlockBuilder.class, builder), BlockBuilder.class);
    glue.publicMethod("encode", records.encode(record, used, write), void.class, Object.class);
    return glue;
  }

  /** Plans an {@link Encoders.RowWriter}. */
  GlueClass planRows(Type.Struct used, Write.Fields write) {
    List<Code> steps = new ArrayList<>();
    for (Write writer : write.fields()) {
      int number = steps.size();
      Field column = used.fields().get(number);
      Code index = code -> code.aload(2).loadConstant(number).iaload();
      Code absent = Code.of(CodeBuilder::aconst_null, method("absent", absent(column, writer)));
      Code store = method("column", Code.of(ARGUMENT, present(JavaType.Plain.ANY, column, writer)));
      Code present = Code.of(ARGUMENT, index, Code.call(Row.class, "valueAt", 1), store);
      steps.add(Code.of(index, code -> code.ifThenElse(Opcode.IFGE, present::emit, absent::emit)));
    }
    Code body = Code.of(Code.TOO_LONG_TO_INLINE, glue.eachField(steps, Names.of(used)));
    glue.publicMethod("write", body, void.class, Row.class, int[].class);
    return glue;
  }

  /** Moves the value into a new method with this body, as its argument. */
  private Code method(String stem, Code body) {
    return Code.of(Code.THIS, CodeBuilder::swap, glue.privateMethod(stem, body, Object.class));
  }

  Code present(JavaType source, Field column, Write write) {
    Write inner = column.optional() ? ((Write.OrAbsent) write).value() : write;
    return Code.of(
        column.optional() ? callWriter(Write.OrAbsent.class, write, "markPresent") : Code.NOTHING,
        orNull(source, column.type(), column.nullable(), inner));
  }

  /** Takes nothing from the stack. */
  public Code absent(Field column, Write write) {
    if (column.optional()) {
      return callWriter(Write.OrAbsent.class, write, "writeAbsent");
    }
    return column.nullable()
        ? callWriter(Write.OrNull.class, write, "writeNull")
        : Code.throwing(Code.call(ConversionErrors.class, "absentValue", 0));
  }

  private Code orNull(JavaType source, Type type, boolean nullable, Write write) {
    Code present =
        nullable
            ? Code.of(
                callWriter(Write.OrNull.class, write, "markPresent"),
                value(source, type, ((Write.OrNull) write).value()))
            : value(source, type, write);
    if (source.erased().isPrimitive()) {
      return present;
    }
    return Code.ifNull(
        nullable
            ? callWriter(Write.OrNull.class, write, "writeNull")
            : Code.throwing(Code.call(ConversionErrors.class, "nullValue", 0)),
        present);
  }

  /** Writes a plain value of any class. Null is a record error. */
  public Code writePlain(Type type, Write write) {
    return orNull(JavaType.Plain.ANY, type, false, write);
  }

  /** Writes a scalar of this class, unboxed if it can be. Throws if none converts to the type. */
  public Code writeScalar(Class<?> plain, Type type, Write write) {
    return valueOf(
        new JavaType.Scalar(Bytecode.unboxed(plain), ValueKind.ofClass(plain)), type, write);
  }

  /** Writes a value. For {@code any}, a fast path handles the class that matches the column. */
  private Code value(JavaType source, Type type, Write write) {
    Code general = valueOf(source, type, write);
    if (!source.equals(JavaType.Plain.ANY)) {
      return general;
    }
    if (write instanceof Write.Elements) {
      return Code.ifInstance(List.class, valueOf(ANY_LIST, type, write), general);
    }
    Class<?> usual = type instanceof Type.Int ? Long.class : type.valueClass();
    ValueKind kind = ValueKind.ofClass(usual);
    return kind.isScalar()
        ? Code.ifInstance(usual, valueOf(new JavaType.Scalar(usual, kind), type, write), general)
        : general;
  }

  private Code valueOf(JavaType source, Type type, Write write) {
    return switch (write) {
      case Write.Fields fields
          when source instanceof RecordType record
              && type instanceof Type.Struct struct
              && struct.fields().size() <= MAX_FIELDS ->
          method("struct", records.struct(record, struct, fields));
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
    // A uint64 becomes its bit pattern.
    return Code.of(
        toPlain(source, type), Code.unbox(type.valueClass(), Primitives.carrier(type)), pass);
  }

  private Code toPlain(JavaType source, Type type) {
    return Code.of(Code.box(source.erased()), glue.convert(source.to(type, dropsUnknown)));
  }

  /** The body of a method that writes a list. */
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

  /** Calls a writer's method that has no parameters. */
  public Code callWriter(Class<?> writerType, Write writer, String method) {
    return Code.of(glue.field(writerType, writer), Code.call(writerType, method, 0));
  }
}
