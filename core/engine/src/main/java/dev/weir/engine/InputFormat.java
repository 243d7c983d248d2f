package dev.weir.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.FormatReader;
import dev.weir.api.format.InputSchema;
import dev.weir.api.source.Payload;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Type;
import dev.weir.binding.Binder;
import dev.weir.binding.conversion.Names;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.run.Resources;
import dev.weir.engine.run.RunContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Opens the source's format for workers, and finds the input's schema at start. Thread-safe. */
final class InputFormat {
  /** The most files whose schemas are read at start. */
  private static final int MAX_FILES = 200;

  private final RunContext run;
  private final SourceConnection source;
  private final Resources resources;

  /** The reader that found the schema. A worker reuses it, as opening one may call a registry. */
  private final AtomicReference<@Nullable FormatReader<?>> spare = new AtomicReference<>();

  InputFormat(RunContext run, SourceConnection source, Resources resources) {
    this.run = run;
    this.source = source;
    this.resources = resources;
  }

  /** Opens a reader, which the caller owns. Blocks. */
  FormatReader<?> open() {
    FormatReader<?> reader = spare.getAndSet(null);
    return reader != null
        ? reader
        : run.plan().input().decoding().format().open(source.topics(), run);
  }

  /** The struct of the chain's output, as far as the input's schema is known. Blocks. */
  Type.Struct outputOf(UnaryOperator<Type.Struct> typing) {
    FormatReader<?> reader = open();
    try {
      List<Type.Struct> structs =
          reader.expectedSchemas().stream()
              .map(schema -> Binder.rowType(schema.root()))
              .distinct()
              .toList();
      return structs.isEmpty()
          ? outputOfFiles(reader, typing)
          : typing.apply(structs.size() == 1 ? structs.getFirst() : Type.Struct.OPEN);
    } finally {
      spare.set(reader);
      resources.<AutoCloseable>add(this::closeSpare);
    }
  }

  /**
   * Files may differ in their columns. The widest are typed first, as they show which fields the
   * others may lack. A later file that the steps refuse fails the run only when it is read, since
   * an earlier run may have finished it.
   */
  private Type.Struct outputOfFiles(FormatReader<?> reader, UnaryOperator<Type.Struct> typing) {
    SequencedMap<Type.Struct, @Nullable String> files = structsOfFiles(reader);
    Type.Struct first = files.firstEntry().getKey();
    List<Type.Struct> widestFirst = new ArrayList<>(files.keySet());
    widestFirst.sort(Comparator.comparingInt(struct -> -struct.fields().size()));
    Map<Type.Struct, Type.Struct> outputs = new LinkedHashMap<>();
    for (Type.Struct struct : widestFirst) {
      try {
        outputs.put(struct, typing.apply(struct));
      } catch (WeirException refusal) {
        if (struct.equals(first) || run.plan().mode() == Mode.CHECK) {
          throw refusal.with(ErrorField.RESOURCE, files.size() > 1 ? files.get(struct) : null);
        }
      }
    }
    return outputs.values().stream()
        .reduce(requireNonNull(outputs.get(first)), InputFormat::merged);
  }

  /** Each distinct struct with the first file that has it. The first is open if it is unknown. */
  private SequencedMap<Type.Struct, @Nullable String> structsOfFiles(FormatReader<?> reader) {
    SequencedMap<Type.Struct, @Nullable String> files = new LinkedHashMap<>();
    try (Stream<Payload> payloads = source.firstPayloads()) {
      Iterator<Payload> each = payloads.limit(MAX_FILES).iterator();
      Payload payload = each.hasNext() ? each.next() : null;
      Type.Struct first = structOf(reader, payload);
      files.put(first, payload == null ? null : payload.lane().stream());
      while (!first.open() && each.hasNext()) {
        addStruct(reader, each.next(), files);
      }
    } catch (WeirException e) {
      if (e.failureClass() != FailureClass.RECORD) {
        throw e;
      }
    }
    if (files.isEmpty()) {
      files.put(Type.Struct.OPEN, null);
    }
    return files;
  }

  private static void addStruct(
      FormatReader<?> reader, Payload payload, Map<Type.Struct, @Nullable String> files) {
    try {
      Type.Struct struct = structOf(reader, payload);
      if (!struct.open()) {
        files.putIfAbsent(struct, payload.lane().stream());
      }
    } catch (WeirException _) {
      // It is reported when the file is read.
    }
  }

  /** Adds the fields that only {@code other} has. A struct with no field in common is ignored. */
  private static Type.Struct merged(Type.Struct known, Type.Struct other) {
    FieldNames names = FieldNames.of(Names.of(known));
    List<Field> added =
        other.fields().stream()
            .filter(field -> names.allBoundTo(field.name()).length == 0)
            .map(field -> field.orNull().orAbsent())
            .toList();
    if (added.size() == other.fields().size()) {
      return known;
    }
    FieldNames others = FieldNames.of(Names.of(other));
    Stream<Field> kept =
        known.fields().stream()
            .map(field -> others.boundTo(field.name()) < 0 ? field.orNull().orAbsent() : field);
    return new Type.Struct(Stream.concat(kept, added.stream()).toList(), known.open());
  }

  private static Type.Struct structOf(FormatReader<?> reader, @Nullable Payload payload) {
    InputSchema<?> schema =
        payload == null || payload.value() == null ? null : reader.begin(payload);
    return schema == null ? Type.Struct.OPEN : Binder.rowType(schema.root());
  }

  private void closeSpare() {
    FormatReader<?> reader = spare.getAndSet(null);
    if (reader != null) {
      reader.close();
    }
  }
}
