package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A table with a typed writer for each column, as a columnar sink has. It makes rows of what the
 * writers are given. A misuse of them is an {@link AssertionError}, which no fallback hides.
 */
record RecordingTable(Type.Struct struct, boolean ignoresUnknownFields) implements Table<RowBlock> {
  /** Stands for a limit that a type cannot express: a writer throws if it gets this text. */
  static final String REFUSED_TEXT = "refused";

  private enum Mark {
    PRESENT,
    NULL,
    ABSENT,
    TO_REPEAT
  }

  @Override
  public TruncatableBuilder<RowBlock> newBuilder(Type.Struct used) {
    return new Builder(used);
  }

  /** {@code next} takes the oldest value that was written. */
  private record Column(Write writer, Supplier<Object> next) {}

  private static final class Builder implements TruncatableBuilder<RowBlock> {
    private final List<Queue<Object>> queues = new ArrayList<>();
    private final List<Object[]> rows = new ArrayList<>();
    private final List<Field> fields;
    private final List<Column> columns = new ArrayList<>();

    Builder(Type.Struct used) {
      fields = used.fields();
      for (Field field : fields) {
        int first = queues.size();
        Column column = orAbsent(field);
        List<Queue<Object>> own = List.copyOf(queues.subList(first, queues.size()));
        columns.add(
            new Column(
                column.writer,
                () -> own.stream().allMatch(Queue::isEmpty) ? Mark.TO_REPEAT : column.next.get()));
      }
    }

    @Override
    public Write writer() {
      return writerOf(columns);
    }

    @Override
    public void endRow() {
      rows.add(next(columns));
      assertThat(queues.stream().allMatch(Queue::isEmpty)).as("nothing is left over").isTrue();
    }

    @Override
    public void discardRow() {
      queues.forEach(Queue::clear);
    }

    @Override
    public void truncate(int kept) {
      discardRow();
      assertThat(kept).isLessThanOrEqualTo(rows.size());
      rows.subList(kept, rows.size()).clear();
    }

    @Override
    public IntConsumer repeater(int field) {
      if (fields.get(field).type() instanceof Type.Struct) {
        return null;
      }
      return times -> {
        for (int row = rows.size() - times; row < rows.size(); row++) {
          assertThat(rows.get(row)[field]).isSameAs(Mark.TO_REPEAT);
          rows.get(row)[field] = rows.get(row - 1)[field];
        }
      };
    }

    @Override
    public long sizeBytes() {
      return 100L * rows.size();
    }

    @Override
    public RowBlock seal() {
      RowBlock block =
          new RowBlock(rows.stream().map(values -> rowOf(fields, values)).toList(), sizeBytes());
      rows.clear();
      return block;
    }

    private Queue<Object> newQueue() {
      queues.add(new ArrayDeque<>());
      return queues.getLast();
    }

    private Column column(Type type) {
      Queue<Object> queue = newQueue();
      return switch (type) {
        case Type.Struct struct -> struct(struct.fields());
        case Type.ListOf(Type of, boolean nullable) -> {
          Column element = orNull(of, nullable);
          yield new Column(
              new ListWriter(element.writer, queue::add),
              () -> Stream.generate(element.next).limit((Integer) take(queue)).toList());
        }
        default -> new Column(scalarWriter(type, queue), () -> take(queue));
      };
    }

    private Column struct(List<Field> members) {
      List<Column> parts = members.stream().map(this::orAbsent).toList();
      return new Column(writerOf(parts), () -> rowOf(members, next(parts)));
    }

    private static Write.Fields writerOf(List<Column> columns) {
      return () -> columns.stream().map(Column::writer).toList();
    }

    private static Object[] next(List<Column> columns) {
      return columns.stream().map(column -> column.next.get()).toArray();
    }

    private static Row rowOf(List<Field> fields, Object[] values) {
      Map<String, Object> present = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i++) {
        assertThat(values[i]).as("a writer was passed over").isNotSameAs(Mark.TO_REPEAT);
        if (values[i] != Mark.ABSENT) {
          present.put(fields.get(i).name(), values[i]);
        }
      }
      return Row.copyOf(present);
    }

    private Column orAbsent(Field field) {
      Column value = orNull(field.type(), field.nullable());
      Queue<Object> marks = newQueue();
      return field.optional()
          ? new Column(
              new AbsenceWriter(value.writer, marks),
              () -> take(marks) == Mark.PRESENT ? value.next.get() : Mark.ABSENT)
          : value;
    }

    private Column orNull(Type type, boolean isNullable) {
      Column value = column(type);
      Queue<Object> marks = newQueue();
      return isNullable
          ? new Column(
              new NullWriter(value.writer, marks),
              () -> take(marks) == Mark.PRESENT ? value.next.get() : null)
          : value;
    }

    private static Object take(Queue<Object> queue) {
      assertThat(queue.isEmpty()).as("a writer was passed over").isFalse();
      return queue.remove();
    }

    private static Write scalarWriter(Type type, Queue<Object> values) {
      return switch (type) {
        case Type.Int(int bits, _) when bits <= 64 -> (Write.OfLong) values::add;
        case Type.Simple.BOOL -> (Write.OfBoolean) values::add;
        case Type.Simple.FLOAT32, Type.Simple.FLOAT64 -> (Write.OfDouble) values::add;
        case Type.Simple.TEXT, Type.Simple.ANY -> new TextWriter(values);
        default -> (Write.OfObject) values::add;
      };
    }
  }

  private record TextWriter(Queue<Object> values) implements Write.OfText {
    @Override
    public void write(byte[] utf8, int start, int length) {
      write(new String(utf8, start, length, UTF_8));
    }

    @Override
    public void write(Object text) {
      if (text.equals(REFUSED_TEXT)) {
        throw Errors.VALUE_INVALID.because("the column takes any text but this");
      }
      values.add(text);
    }
  }

  private record ListWriter(Write element, IntConsumer sizes) implements Write.Elements {
    @Override
    public void end(int size) {
      sizes.accept(size);
    }
  }

  private record NullWriter(Write value, Queue<Object> marks) implements Write.OrNull {
    @Override
    public void writeNull() {
      marks.add(Mark.NULL);
    }

    @Override
    public void markPresent() {
      marks.add(Mark.PRESENT);
    }
  }

  private record AbsenceWriter(Write value, Queue<Object> marks) implements Write.OrAbsent {
    @Override
    public void writeAbsent() {
      marks.add(Mark.ABSENT);
    }

    @Override
    public void markPresent() {
      marks.add(Mark.PRESENT);
    }
  }
}
