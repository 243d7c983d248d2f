package dev.weir.binding.fused;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Tape;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.binding.EncoderGenerator;
import dev.weir.binding.GlueClass;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.conversion.Names;
import java.lang.classfile.Label;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Generates the code that gives values to a table's writers, with the conversions of {@link
 * EncoderGenerator}.
 */
final class ColumnWrites {
  /** Besides numbers, the classes that are parsed from a text's bytes. */
  private static final Set<Class<?>> PARSED =
      Set.of(Boolean.class, LocalDate.class, Instant.class, LocalDateTime.class, UUID.class);

  /**
   * HotSpot stops inlining once a method has grown large, and a call that it then leaves half
   * inlined can cost more than a whole row. So it compiles a few columns at a time.
   */
  private static final int COLUMNS_PER_METHOD = 6;

  private final GlueClass glue;
  private final TapeReads reads;
  private final EncoderGenerator encoders;
  private final boolean dropsUnknown;

  private final FusedMethod method;

  ColumnWrites(GlueClass glue, TapeReads reads, FusedMethod method, boolean dropsUnknown) {
    this.method = method;
    this.glue = glue;
    this.reads = reads;
    this.encoders = new EncoderGenerator(glue, dropsUnknown);
    this.dropsUnknown = dropsUnknown;
  }

  /** Writes a row's fields to the columns of the same names. */
  Code struct(FusedRow row, Type.Struct columns, Write.Fields write) {
    int[] sources = Names.match(Names.of(columns), row.names().asList());
    List<Code> steps = new ArrayList<>();
    if (!dropsUnknown || columns.open()) {
      int[] uses = Names.invert(sources, row.names().size());
      for (int i = 0; i < uses.length; i++) {
        steps.add(uses[i] < 0 ? TapeReads.refuseIf(row.valueAt(i).isPresent()) : Code.NOTHING);
      }
      if (row.rest() != null) {
        row.rest().refuseOtherFields();
      }
    }
    List<? extends Write> writers = write.fields();
    List<Value> values = Arrays.stream(sources).mapToObj(row::valueAt).toList();
    for (int first = 0; first < values.size(); first += COLUMNS_PER_METHOD) {
      int end = Math.min(first + COLUMNS_PER_METHOD, values.size());
      Arguments arguments = new Arguments(values.subList(first, end), reads);
      List<Code> body = new ArrayList<>(List.of(Code.TOO_LONG_TO_INLINE));
      for (int i = first; i < end; i++) {
        body.add(
            field(
                arguments.inside.get(i - first),
                columns.fields().get(i),
                writers.get(i),
                method.isInherited(values.get(i))));
      }
      steps.add(arguments.call(glue, "columns", Code.of(body)));
    }
    return Code.of(steps);
  }

  private Code field(Value value, Field column, Write write, boolean isInherited) {
    if (value.equals(Value.ABSENT)) {
      return encoders.absent(column, write);
    }
    Write inner = column.optional() ? ((Write.OrAbsent) write).value() : write;
    Code present =
        Code.of(
            column.optional()
                ? encoders.callWriter(Write.OrAbsent.class, write, "markPresent")
                : Code.NOTHING,
            orNull(value, column.type(), column.nullable(), inner, isInherited));
    return value.mayBeAbsent()
        ? either(value.isPresent(), present, encoders.absent(column, write))
        : present;
  }

  private Code orNull(Value value, Type type, boolean nullable, Write write, boolean isInherited) {
    Value present = value.without(Tape.ABSENT, Tape.NULL);
    Code whenPresent =
        nullable
            ? Code.of(
                encoders.callWriter(Write.OrNull.class, write, "markPresent"),
                notNull(present, type, ((Write.OrNull) write).value(), isInherited))
            : notNull(present, type, write, isInherited);
    Code whenNull =
        nullable
            ? encoders.callWriter(Write.OrNull.class, write, "writeNull")
            : TapeReads.FALL_BACK;
    return value.kinds().mayBeNull() ? either(value.isNull(), whenNull, whenPresent) : whenPresent;
  }

  /** Tests for each tag that has a route without boxing. Any other value goes as an object. */
  private Code notNull(Value value, Type type, Write write, boolean isInherited) {
    Code rest = TapeReads.FALL_BACK;
    Value others = value;
    Code parts = parts(value, type, write);
    if (parts != null || !takesParts(type)) {
      others = others.without(Tape.STRUCT, Tape.LIST);
    }
    List<Integer> tags = new ArrayList<>();
    List<Code> routes = new ArrayList<>();
    for (int tag : List.of(Tape.TEXT, Tape.LONG, Tape.DOUBLE, Tape.DECIMAL, Tape.BOOL)) {
      if (value.kinds().has(tag)) {
        others = others.without(tag);
        tags.add(tag);
        routes.add(scalar(value.as(Kinds.of(tag)), tag, type, write, isInherited));
      }
    }
    if (parts != null) {
      tags.add(write instanceof Write.Fields ? Tape.STRUCT : Tape.LIST);
      routes.add(parts);
    }
    if (others.kinds().tags() != 0) {
      // A tag that was ruled out above has no object, and so fails here.
      rest = Code.of(others.as(Object.class), encoders.writePlain(type, write));
    }
    Code otherwise = rest;
    return code -> {
      Label end = code.newLabel();
      for (int i = 0; i < tags.size(); i++) {
        Label next = code.newLabel();
        value.jumpUnlessTag(code, tags.get(i), next);
        routes.get(i).emit(code);
        code.goto_(end).labelBinding(next);
      }
      otherwise.emit(code);
      code.labelBinding(end);
    };
  }

  private static boolean takesParts(Type type) {
    return type.equals(Type.ANY)
        || type instanceof Type.Struct
        || type instanceof Type.ListOf
        || type instanceof Type.MapOf;
  }

  private Code scalar(Value value, int tag, Type type, Write write, boolean isInherited) {
    if (tag == Tape.TEXT && type.equals(Type.TEXT) && write instanceof Write.OfText) {
      return Code.of(
          glue.constant(Write.OfText.class, write),
          reads.tape,
          value.bits(),
          isInherited
              ? Code.of(method.tally, Code.call(TapeValues.class, "writeInherited", 4))
              : Code.call(TapeValues.class, "write", 3));
    }
    Class<?> plain = value.kinds().commonClass();
    Class<?> target = type.valueClass();
    Code push =
        tag == Tape.TEXT && (Number.class.isAssignableFrom(target) || PARSED.contains(target))
            ? Code.of(reads.tape, value.bits(), Code.call(TapeValues.SliceView.class, "of", 2))
            : value.as(plain);
    try {
      return Code.of(push, encoders.writeScalar(plain, type, write));
    } catch (WeirException _) {
      // No value of this kind converts.
      return TapeReads.FALL_BACK;
    }
  }

  /** Writes a struct or a list from its parts on the tape. Null if that cannot be done. */
  private @Nullable Code parts(Value value, Type type, Write write) {
    if (write instanceof Write.Fields fields && type instanceof Type.Struct struct) {
      FusedRow row = reads.fieldsOf(value);
      return row == null
          ? null
          : Code.of(
              code -> TapeReads.requireSpellingsTogether(code, row), struct(row, struct, fields));
    }
    if (write instanceof Write.Elements elements && type instanceof Type.ListOf list) {
      return TapeReads.elementOf(value) == null ? null : list(value, list, elements);
    }
    return null;
  }

  private Code list(Value list, Type.ListOf type, Write.Elements write) {
    return code -> {
      Consumer<Value> writeElement =
          value ->
              orNull(value, type.element(), type.nullableElements(), write.element(), false)
                  .emit(code);
      int size = method.lists().count(code, list.as(Kinds.of(Tape.LIST)), writeElement);
      glue.constant(Write.Elements.class, write).emit(code);
      Code.call(Write.Elements.class, "end", 1).emit(code.iload(size));
    };
  }

  private static Code either(Code condition, Code then, Code otherwise) {
    return Code.of(condition, code -> code.ifThenElse(then::emit, otherwise::emit));
  }
}
