package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;

/** A table with a writer for each column, which notes the calls that its writers get. */
final class CallTable implements Table<RowBlock> {
  /** Text that a writer refuses. */
  static final String REFUSED = "refused";

  final List<Object> calls = new ArrayList<>();
  Type.Struct used;
  boolean ignoresUnknown;
  private final Type.Struct struct;

  CallTable(Field... columns) {
    struct = Type.Struct.of(columns);
  }

  /** The calls that one record makes. */
  @SuppressWarnings("unchecked")
  List<Object> encode(Object record) {
    calls.clear();
    Binder.encoders(Shape.of((Class<Object>) record.getClass()), this).get().encode(record);
    return new ArrayList<>(calls);
  }

  @Override
  public Type.Struct struct() {
    return struct;
  }

  @Override
  public boolean ignoresUnknownFields() {
    return ignoresUnknown;
  }

  @Override
  public BlockBuilder<RowBlock> newBuilder(Type.Struct used) {
    this.used = used;
    return new Builder(writer(used), calls);
  }

  private Write writer(Field field) {
    Write value = writer(field.type(), field.nullable());
    return field.optional() ? new OrAbsent(value, calls) : value;
  }

  private Write writer(Type type, boolean nullable) {
    return nullable ? new OrNull(writer(type), calls) : writer(type);
  }

  private Write writer(Type type) {
    return switch (type) {
      case Type.Simple.BOOL -> (Write.OfBoolean) calls::add;
      case Type.Simple.FLOAT32, Type.Simple.FLOAT64 -> (Write.OfDouble) calls::add;
      case Type.Int integer when integer.bits() <= 64 -> (Write.OfLong) calls::add;
      case Type.ListOf list -> new Elements(writer(list.element(), list.nullableElements()), calls);
      case Type.MapOf map ->
          new Entries(writer(map.key()), writer(map.value(), map.nullableValues()), calls);
      case Type.Struct fields when !fields.open() ->
          new Fields(fields.fields().stream().map(this::writer).toList());
      default -> (Write.OfObject) this::writeObject;
    };
  }

  private void writeObject(Object value) {
    if (REFUSED.equals(value)) {
      throw Errors.VALUE_INVALID.because("the writer refuses it");
    }
    calls.add(value);
  }

  private record Fields(List<Write> fields) implements Write.Fields {}

  private record OrNull(Write value, List<Object> calls) implements Write.OrNull {
    @Override
    public void writeNull() {
      calls.add("<null>");
    }

    @Override
    public void markPresent() {
      calls.add("<value>");
    }
  }

  private record OrAbsent(Write value, List<Object> calls) implements Write.OrAbsent {
    @Override
    public void writeAbsent() {
      calls.add("<absent>");
    }

    @Override
    public void markPresent() {
      calls.add("<present>");
    }
  }

  private record Elements(Write element, List<Object> calls) implements Write.Elements {
    @Override
    public void end(int size) {
      calls.add("<list of " + size + ">");
    }
  }

  private record Entries(Write key, Write value, List<Object> calls) implements Write.Entries {
    @Override
    public void end(int size) {
      calls.add("<map of " + size + ">");
    }
  }

  private record Builder(Write writer, List<Object> calls) implements BlockBuilder<RowBlock> {
    @Override
    public void endRow() {}

    @Override
    public void discardRow() {
      calls.clear();
    }

    @Override
    public long sizeBytes() {
      return calls.size();
    }

    @Override
    public RowBlock seal() {
      return new RowBlock(List.of(Row.of("calls", List.copyOf(calls))), sizeBytes());
    }
  }
}
