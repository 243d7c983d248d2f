package dev.weir.binding.fused;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Tape;
import dev.weir.api.sink.TruncatableBuilder;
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
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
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

  /** Writes a row to a builder of these columns, without ending it. */
  Code row(FusedRow row, Type.Struct columns, TruncatableBuilder<?> builder) {
    List<Column> own = new ArrayList<>();
    List<Column> shared = new ArrayList<>();
    List<IntConsumer> repeaters = new ArrayList<>();
    List<Column> all = match(row, columns, (Write.Fields) builder.writer());
    for (int i = 0; i < all.size(); i++) {
      IntConsumer repeater = method.isInherited(all.get(i).value) ? builder.repeater(i) : null;
      if (repeater == null) {
        own.add(all.get(i));
      } else {
        shared.add(all.get(i));
        repeaters.add(repeater);
      }
    }
    Code writeOwn = Code.of(refuseUnknown(row, columns, all), write(own));
    if (shared.isEmpty()) {
      return writeOwn;
    }
    Code repeated =
        Code.of(glue.constant(RepeatedColumns.class, new RepeatedColumns(repeaters)), method.tally);
    method.endWith(Code.of(repeated, Code.call(RepeatedColumns.class, "flush", 1)));
    Code isFirst = Code.of(repeated, Code.call(RepeatedColumns.class, "beginRow", 1));
    return Code.of(either(isFirst, write(shared), Code.NOTHING), writeOwn);
  }

  /** {@code source} is the index of the row's field, or -1 if it has none for this column. */
  private record Column(int source, Value value, Field field, Write writer) {}

  /** Gives each column the row's field of the same name. */
  private static List<Column> match(FusedRow row, Type.Struct columns, Write.Fields write) {
    int[] sources = Names.match(Names.of(columns), row.names().asList());
    List<? extends Write> writers = write.fields();
    return IntStream.range(0, sources.length)
        .mapToObj(
            i ->
                new Column(
                    sources[i], row.valueAt(sources[i]), columns.fields().get(i), writers.get(i)))
        .toList();
  }

  private Code refuseUnknown(FusedRow row, Type.Struct columns, List<Column> matched) {
    if (dropsUnknown && !columns.open()) {
      return Code.NOTHING;
    }
    if (row.rest() != null) {
      row.rest().refuseOtherFields();
    }
    int[] sources = matched.stream().mapToInt(Column::source).toArray();
    int[] uses = Names.invert(sources, row.names().size());
    return Code.of(
        IntStream.range(0, uses.length)
            .filter(i -> uses[i] < 0)
            .mapToObj(i -> TapeReads.refuseIf(row.valueAt(i).isPresent()))
            .toList());
  }

  private Code write(List<Column> columns) {
    List<Code> calls = new ArrayList<>();
    for (List<Column> some :
        columns.stream().gather(Gatherers.windowFixed(COLUMNS_PER_METHOD)).toList()) {
      Arguments arguments = new Arguments(some.stream().map(Column::value).toList(), reads);
      List<Code> body = new ArrayList<>(List.of(Code.TOO_LONG_TO_INLINE));
      for (int i = 0; i < some.size(); i++) {
        body.add(field(arguments.inside.get(i), some.get(i).field, some.get(i).writer));
      }
      calls.add(arguments.call(glue, "columns", Code.of(body)));
    }
    return Code.of(calls);
  }

  private Code field(Value value, Field column, Write write) {
    if (value.equals(Value.ABSENT)) {
      return encoders.absent(column, write);
    }
    Write inner = column.optional() ? ((Write.OrAbsent) write).value() : write;
    Code present =
        Code.of(
            column.optional()
                ? encoders.callWriter(Write.OrAbsent.class, write, "markPresent")
                : Code.NOTHING,
            orNull(value, column.type(), column.nullable(), inner));
    return value.mayBeAbsent()
        ? either(value.isPresent(), present, encoders.absent(column, write))
        : present;
  }

  private Code orNull(Value value, Type type, boolean nullable, Write write) {
    Value present = value.without(Tape.ABSENT, Tape.NULL);
    Code whenPresent =
        nullable
            ? Code.of(
                encoders.callWriter(Write.OrNull.class, write, "markPresent"),
                notNull(present, type, ((Write.OrNull) write).value()))
            : notNull(present, type, write);
    Code whenNull =
        nullable
            ? encoders.callWriter(Write.OrNull.class, write, "writeNull")
            : TapeReads.FALL_BACK;
    return value.kinds().mayBeNull() ? either(value.isNull(), whenNull, whenPresent) : whenPresent;
  }

  /** Tests for each tag that has a route without boxing. Any other value goes as an object. */
  private Code notNull(Value value, Type type, Write write) {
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
        routes.add(scalar(value.as(Kinds.of(tag)), tag, type, write));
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

  private Code scalar(Value value, int tag, Type type, Write write) {
    boolean keepsText = type.equals(Type.TEXT) || type.equals(Type.ANY);
    if (tag == Tape.TEXT && keepsText && write instanceof Write.OfText) {
      return Code.of(
          glue.constant(Write.OfText.class, write),
          reads.tape,
          value.bits(),
          Code.call(TapeValues.class, "write", 3));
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
      if (row == null) {
        return null;
      }
      List<Column> members = match(row, struct, fields);
      return Code.of(
          code -> TapeReads.requireSpellingsTogether(code, row),
          refuseUnknown(row, struct, members),
          write(members));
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
              orNull(value, type.element(), type.nullableElements(), write.element()).emit(code);
      int size = method.lists().count(code, list.as(Kinds.of(Tape.LIST)), writeElement);
      glue.constant(Write.Elements.class, write).emit(code);
      Code.call(Write.Elements.class, "end", 1).emit(code.iload(size));
    };
  }

  private static Code either(Code condition, Code then, Code otherwise) {
    return Code.of(condition, code -> code.ifThenElse(then::emit, otherwise::emit));
  }
}
