package dev.weir.binding;

import static dev.weir.api.type.Type.Simple.ANY;
import static dev.weir.api.type.Type.Simple.FLOAT32;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.ContainerConversions;
import dev.weir.binding.conversion.Conversion;
import dev.weir.binding.conversion.FixedList;
import dev.weir.binding.conversion.Names;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Reads the nodes of a schema as plain values of their own types, or skips them. */
final class PlainReaders<C> {
  /** A reader, with the type of its values. */
  record Typed<C>(Type type, boolean nullable, CursorReader<C> reader) {}

  /** Reads one value. {@code depth} counts the recursive references that lead here. */
  interface CursorReader<C> {
    @Nullable Object read(C cursor, int depth);
  }

  private final IdentityHashMap<Read<C>, Typed<C>> known = new IdentityHashMap<>();
  private final IdentityHashMap<Read<C>, Forward<C>> forwards = new IdentityHashMap<>();
  private final boolean builds;

  /** If {@code builds} is false, the readers only advance the cursor. */
  PlainReaders(boolean builds) {
    this.builds = builds;
  }

  Typed<C> of(Read<C> node) {
    Typed<C> typed = known.get(node);
    if (typed == null) {
      typed = create(node);
      known.put(node, typed);
    }
    return typed;
  }

  private Typed<C> create(Read<C> node) {
    return switch (node) {
      case Read.OfBoolean<C>(var read) -> present(Type.BOOL, (cursor, _) -> read.test(cursor));
      case Read.OfLong<C>(var type, var read) ->
          present(type, (cursor, _) -> read.applyAsLong(cursor));
      case Read.OfDouble<C>(var type, var read) when type == FLOAT32 ->
          present(type, (cursor, _) -> (float) read.applyAsDouble(cursor));
      case Read.OfDouble<C>(var type, var read) ->
          present(type, (cursor, _) -> read.applyAsDouble(cursor));
      case Read.OfObject<C>(var type, var read, _) when builds ->
          new Typed<>(type, type == ANY, (cursor, _) -> read.apply(cursor));
      case Read.OfObject<C> object -> create(new Read.Skip<>(object.skip()));
      case Read.OfText<C> text -> of(text.plain());
      case Read.Schemaless<C> record -> of(record.plain());
      case Read.Converted<C>(var value, var type) ->
          builds ? converted(of(value), type) : of(value);
      case Read.Null<C> _ -> new Typed<>(ANY, true, (_, _) -> null);
      case Read.Skip<C>(var skip) ->
          new Typed<>(
              ANY,
              true,
              (cursor, _) -> {
                skip.accept(cursor);
                return null;
              });
      case Read.Failing<C>(var failure) ->
          present(
              ANY,
              (_, _) -> {
                throw failure.get();
              });
      case Read.Union<C> union -> union(union);
      case Read.Elements<C> elements -> list(elements);
      case Read.Entries<C> entries -> map(entries);
      case Read.Fields<C> fields -> struct(fields);
      case Read.Recursive<C>(var target) -> new Typed<>(ANY, true, forward(target.get()));
    };
  }

  private Typed<C> converted(Typed<C> value, Type type) {
    Conversion conversion = Conversion.between(value.type, type);
    return present(
        type,
        (cursor, depth) -> conversion.apply(requireNonNull(value.reader.read(cursor, depth))));
  }

  private Typed<C> union(Read.Union<C> union) {
    List<CursorReader<C>> readers = new ArrayList<>();
    Type common = null;
    boolean nullable = false;
    for (Read<C> branch : union.branches()) {
      Typed<C> typed = of(branch);
      readers.add(typed.reader);
      nullable |= typed.nullable;
      if (!(branch instanceof Read.Null<C> || branch instanceof Read.Failing<C>)) {
        common = common == null ? typed.type : ANY;
      }
    }
    ToIntFunction<C> branch = union.branch();
    return new Typed<>(
        common == null ? ANY : common,
        nullable,
        (cursor, depth) -> readers.get(branch.applyAsInt(cursor)).read(cursor, depth));
  }

  private Typed<C> list(Read.Elements<C> node) {
    Typed<C> element = of(node.element());
    return present(
        new Type.ListOf(element.type, element.nullable),
        runs(node.nextRun(), List.of(element.reader), FixedList::wrap));
  }

  private Typed<C> map(Read.Entries<C> node) {
    Typed<C> key = of(node.key());
    Typed<C> value = of(node.value());
    return present(
        new Type.MapOf(key.type, value.type, value.nullable),
        runs(node.nextRun(), List.of(key.reader, value.reader), ContainerConversions::mapOf));
  }

  private CursorReader<C> runs(
      ToIntFunction<C> nextRun, List<CursorReader<C>> parts, Finisher finisher) {
    return (cursor, depth) -> {
      @Nullable Object[] items = Glue.NO_ITEMS;
      int size = 0;
      for (int run = nextRun.applyAsInt(cursor); run != 0; run = nextRun.applyAsInt(cursor)) {
        items = builds ? Glue.ensureCapacity(items, size + run * parts.size()) : items;
        for (; run > 0; run--) {
          for (int i = 0; i < parts.size(); i++) {
            Object item = parts.get(i).read(cursor, depth);
            if (builds) {
              items[size++] = item;
            }
          }
        }
      }
      return finisher.finish(items, size);
    };
  }

  private Typed<C> struct(Read.Fields<C> node) {
    List<Field> fields = new ArrayList<>();
    List<Step<C>> steps = new ArrayList<>();
    for (Read.Member<C> member : node.members()) {
      Typed<C> typed = of(member.read());
      boolean kept = builds && !(member.read() instanceof Read.Skip<C>);
      steps.add(new Step<>(member.name(), typed.reader, kept ? fields.size() : -1));
      if (kept) {
        fields.add(new Field(member.name(), typed.type, typed.nullable, false));
      }
    }
    Type.Struct type = new Type.Struct(fields, false);
    FieldNames names = FieldNames.of(Names.of(type));
    return present(type, (cursor, depth) -> readRow(steps, names, cursor, depth));
  }

  private @Nullable Row readRow(List<Step<C>> steps, FieldNames names, C cursor, int depth) {
    @Nullable Object[] values = builds ? new Object[names.size()] : Glue.NO_ITEMS;
    for (int i = 0; i < steps.size(); i++) {
      Step<C> step = steps.get(i);
      try {
        Object value = step.reader.read(cursor, depth);
        if (step.index >= 0) {
          values[step.index] = value;
        }
      } catch (WeirException failure) {
        throw failure.within(step.name);
      }
    }
    return builds ? Row.wrap(names, values) : null;
  }

  private Forward<C> forward(Read<C> target) {
    Forward<C> forward = forwards.get(target);
    if (forward == null) {
      forward = new Forward<>();
      forwards.put(target, forward);
      forward.target = of(target).reader;
    }
    return forward;
  }

  private Typed<C> present(Type type, CursorReader<C> reader) {
    return new Typed<>(type, false, reader);
  }

  private record Step<C>(String name, CursorReader<C> reader, int index) {}

  private interface Finisher {
    Object finish(@Nullable Object[] items, int size);
  }

  /** A forward reference to a reader that is still being built, for a recursive schema. */
  private static final class Forward<C> implements CursorReader<C> {
    private CursorReader<C> target = this;

    @Override
    public @Nullable Object read(C cursor, int depth) {
      return target.read(cursor, Glue.recurse(depth));
    }
  }
}
