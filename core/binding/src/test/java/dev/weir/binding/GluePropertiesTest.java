package dev.weir.binding;

import static dev.weir.binding.ListCursor.ANY;
import static dev.weir.binding.ListCursor.DOUBLE;
import static dev.weir.binding.ListCursor.LONG;
import static dev.weir.binding.ListCursor.decode;
import static dev.weir.binding.ListCursor.list;
import static dev.weir.binding.ListCursor.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import org.jspecify.annotations.Nullable;

/** Generated code takes short cuts for primitives. It must agree with the table of conversions. */
@Tag("exact-values")
final class GluePropertiesTest {
  private static final List<Type> COLUMNS =
      List.of(
          Type.INT8,
          Type.INT32,
          Type.INT64,
          new Type.Int(8, false),
          new Type.Int(32, false),
          new Type.Int(64, false),
          new Type.Int(128, true),
          Type.FLOAT32,
          Type.FLOAT64,
          Type.TEXT,
          new Type.Decimal(12, 2));

  record OfByte(byte value) {}

  record OfShort(Short value) {}

  record OfInt(int value) {}

  record OfLong(long value) {}

  record OfFloat(float value) {}

  record OfDouble(Double value) {}

  record OfDecimal(BigDecimal value) {}

  record Nested(List<List<@Nullable Long>> value) {}

  @Provide
  Arbitrary<Number> numbers() {
    Arbitrary<Long> nearPowersOfTwo =
        Combinators.combine(
                Arbitraries.of(0, 7, 8, 15, 31, 32, 53, 63),
                Arbitraries.of(-1, 0, 1),
                Arbitraries.of(-1, 1))
            .as((bits, step, sign) -> sign * (1L << bits) + step);
    return Arbitraries.oneOf(
        nearPowersOfTwo,
        nearPowersOfTwo.map(Long::doubleValue),
        Arbitraries.longs(),
        Arbitraries.doubles(),
        Arbitraries.of(Double.NaN, Double.POSITIVE_INFINITY, -0.0));
  }

  @Provide
  Arbitrary<Class<?>> records() {
    return Arbitraries.of(
        OfByte.class,
        OfShort.class,
        OfInt.class,
        OfLong.class,
        OfFloat.class,
        OfDouble.class,
        OfDecimal.class);
  }

  @Property(seed = "1", tries = 400)
  void aSchemaDecodesAsARowDoes(@ForAll("numbers") Number value, @ForAll("records") Class<?> type) {
    Read<ListCursor> schema = struct("value", value instanceof Long ? LONG : DOUBLE);
    assertThat(outcome(() -> decode(schema, type, value)))
        .isEqualTo(outcome(() -> decode(ANY, type, Row.of("value", value))));
  }

  @Property(seed = "2", tries = 80)
  void aRecordEncodesAsARowDoes(@ForAll("numbers") Number value) {
    List<Object> records =
        List.of(
            new OfByte(value.byteValue()),
            new OfLong(value.longValue()),
            new OfFloat(value.floatValue()),
            new OfDouble(value.doubleValue()));
    for (Type column : COLUMNS) {
      CallTable table = new CallTable(Field.of("value", column));
      for (Object record : records) {
        assertThat(outcome(() -> table.encode(record)))
            .isEqualTo(outcome(() -> table.encode(Binder.plainValue(record))));
      }
    }
  }

  @Property(seed = "3", tries = 100)
  void listsAreTheSameHoweverTheyAreCutIntoRuns(
      @ForAll List<List<Long>> lists, @ForAll @IntRange(min = 1, max = 5) int run) {
    List<Object> input = new ArrayList<>();
    inRuns(lists, run, input, list -> inRuns(list, run, input, input::add));
    Read<ListCursor> schema = struct("value", list(list(LONG)));
    assertThat(decode(schema, Nested.class, input.toArray()).value()).isEqualTo(lists);
    assertThat(decode(schema, Row.class, input.toArray())).isEqualTo(Row.of("value", lists));
  }

  private static <T> void inRuns(List<T> items, int run, List<Object> input, Consumer<T> write) {
    for (int i = 0; i < items.size(); i++) {
      if (i % run == 0) {
        input.add(Math.min(run, items.size() - i));
      }
      write.accept(items.get(i));
    }
    input.add(0);
  }

  private static Object outcome(Supplier<Object> action) {
    try {
      return action.get();
    } catch (WeirException failure) {
      return failure.getMessage();
    }
  }
}
