package dev.weir.binding;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.bytecode.HiddenClass;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.Names;
import dev.weir.binding.conversion.NamesCache;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Makes the encoders of one shape for one table. Thread-safe. */
final class Encoders<T, B extends Block> implements Supplier<Encoder<T, B>> {
  private final Shape<T> shape;
  private final Table<B> table;
  private final Type.Struct used;

  /**
   * The generated classes, by the classes of their writers. All shards usually share one, which
   * keeps the call to their encoders monomorphic.
   */
  private final Map<List<Class<?>>, Constructor<?>> generated = new ConcurrentHashMap<>();

  Encoders(Shape<T> shape, Table<B> table) {
    this.shape = shape;
    this.table = table;
    // Check the types before any builder is created.
    Binder.checkFit(shape.struct(), table);
    this.used = shape.struct().open() ? table.struct() : used(shape.struct(), table.struct());
  }

  @Override
  @SuppressWarnings("unchecked")
  public Encoder<T, B> get() {
    BlockBuilder<B> builder = table.newBuilder(used);
    Write writer = builder.writer();
    boolean dropsUnknown = table.ignoresUnknownFields();
    if (shape.javaType() instanceof RecordType record && writer instanceof Write.Fields fields) {
      GlueClass glue =
          new EncoderGenerator(Encoder.class, dropsUnknown)
              .planRecords(record, used, builder, fields);
      return (Encoder<T, B>) instantiate(glue);
    }
    if (shape.type() == Row.class
        && writer instanceof Write.Fields fields
        && used.fields().size() <= EncoderGenerator.MAX_FIELDS) {
      GlueClass glue = new EncoderGenerator(RowWriter.class, dropsUnknown).planRows(used, fields);
      List<String> names = Names.of(used);
      NamesCache<int[]> indexes =
          new NamesCache<>(
              names.size(), offered -> Names.matchColumns(names, offered.asList(), dropsUnknown));
      return (Encoder<T, B>) new RowEncoder<>(builder, (RowWriter) instantiate(glue), indexes);
    }
    return new PlainEncoder<>(
        builder, shape.javaType().to(used, dropsUnknown), PlainWriters.of(writer, used));
  }

  private Object instantiate(GlueClass glue) {
    List<Object> writers = glue.fieldValues();
    List<Class<?>> classes = writers.stream().<Class<?>>map(Object::getClass).toList();
    return HiddenClass.instantiate(generated.computeIfAbsent(classes, _ -> glue.define()), writers);
  }

  private static Type.Struct used(Type.Struct record, Type.Struct table) {
    int[] sources = Names.match(Names.of(table), Names.of(record));
    List<Field> used = new ArrayList<>();
    for (int i = 0; i < sources.length; i++) {
      if (sources[i] >= 0) {
        Field column = table.fields().get(i);
        boolean optional = column.optional() && record.fields().get(sources[i]).optional();
        used.add(new Field(column.name(), column.type(), column.nullable(), optional));
      }
    }
    if (table.open()) {
      int[] uses = Names.invert(sources, record.fields().size());
      for (int i = 0; i < uses.length; i++) {
        if (uses[i] < 0) {
          used.add(record.fields().get(i));
        }
      }
    } else if (used.isEmpty()) {
      throw Errors.SCHEMA_MISMATCH.because("no field of " + record + " has a column in " + table);
    }
    return new Type.Struct(used, false);
  }

  /** Converts the whole record to a row, and then writes that. */
  private record PlainEncoder<T, B extends Block>(
      BlockBuilder<B> builder, Conversion conversion, Consumer<Object> writer)
      implements Encoder<T, B> {
    @Override
    public void encode(T record) {
      writer.accept(conversion.apply(record));
    }
  }

  /** The class that is generated for writing {@link Row}s to a table. */
  interface RowWriter {
    /** {@code indexes} has the index of each column's field, or -1 if that is absent. */
    void write(Row row, int[] indexes);
  }

  private record RowEncoder<B extends Block>(
      BlockBuilder<B> builder, RowWriter writer, NamesCache<int[]> indexes)
      implements Encoder<Row, B> {
    @Override
    public void encode(Row record) {
      writer.write(record, indexes.get(record.names()));
    }
  }
}
