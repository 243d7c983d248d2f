package dev.weir.steps;

import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.NamesCache;
import dev.weir.steps.expression.Evaluator;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Drops a record whose key has been seen. As in SQL, a key with a null in it equals no other.
 *
 * @param key one expression, or any number of fields
 */
record Dedupe(List<? extends ValueSource> key, int maxKeys) implements Action {

  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  @Override
  public Type.Struct check(Type.Struct input, StageProblems problems) {
    key.forEach(part -> part.typeIn(input, problems));
    return input;
  }

  @Override
  public Operation newOperation(Supplier<Meta> meta) {
    return new Operation.KeepFirst(newKeyReader(meta), maxKeys);
  }

  private Function<Row, @Nullable Object> newKeyReader(Supplier<Meta> meta) {
    if (key.getFirst() instanceof Formula formula) {
      Evaluator evaluator = formula.expression().newEvaluator(meta);
      return row -> comparable(evaluator.evaluate(row));
    }
    NamesCache<int[]> indexes =
        FieldReference.cachedIndexes(key.stream().map(FieldReference.class::cast).toList());
    return row -> read(row, indexes.get(row.names()));
  }

  private static @Nullable Object read(Row row, int[] indexes) {
    @Nullable Object[] parts = new Object[indexes.length];
    for (int i = 0; i < indexes.length; i++) {
      parts[i] = indexes[i] < 0 ? null : comparable(row.valueAt(indexes[i]));
      if (parts[i] == null) {
        return null;
      }
    }
    return parts.length == 1 ? parts[0] : Arrays.asList(parts);
  }

  /** Normalises a value so that {@code equals} compares contents, and 1 equals 1.0. */
  private static @Nullable Object comparable(@Nullable Object value) {
    return switch (value) {
      case List<?> list -> {
        List<@Nullable Object> parts = new ArrayList<>(list.size());
        list.forEach(part -> parts.add(comparable(part)));
        yield parts.contains(null) ? null : parts;
      }
      case BigDecimal number -> simplest(number.stripTrailingZeros());
      case BigInteger number -> comparable(new BigDecimal(number));
      case Double number when number == Math.rint(number) && Math.abs(number) < 0x1p63 ->
          number.longValue();
      // Compare a float as the shortest decimal that parses to it, which is how it is printed.
      case Double number when Double.isFinite(number) -> comparable(BigDecimal.valueOf(number));
      case Float number when Float.isFinite(number) ->
          comparable(new BigDecimal(number.toString()));
      case byte[] bytes -> ByteBuffer.wrap(bytes);
      case null, default -> value;
    };
  }

  private static Object simplest(BigDecimal number) {
    boolean fitsLong =
        number.scale() <= 0 && number.compareTo(MIN_LONG) >= 0 && number.compareTo(MAX_LONG) <= 0;
    return fitsLong ? Long.valueOf(number.longValue()) : number;
  }
}
