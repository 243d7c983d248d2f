package dev.weir.binding;

import static dev.weir.binding.ListCursor.ANY;
import static dev.weir.binding.ListCursor.BOOL;
import static dev.weir.binding.ListCursor.DOUBLE;
import static dev.weir.binding.ListCursor.INT;
import static dev.weir.binding.ListCursor.LONG;
import static dev.weir.binding.ListCursor.TEXT;
import static dev.weir.binding.ListCursor.decode;
import static dev.weir.binding.ListCursor.list;
import static dev.weir.binding.ListCursor.map;
import static dev.weir.binding.ListCursor.orNull;
import static dev.weir.binding.ListCursor.struct;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.format.Read;
import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** One nested value on every way in and out. */
final class RoundTripTest {
  private record Line(int number, @Nullable Double weight, boolean gift) {}

  private record Order(
      long orderId, Optional<String> note, List<Line> lines, Map<String, Short> counts) {}

  private static final Read<ListCursor> SCHEMA =
      struct(
          "order_id", LONG,
          "lines", list(struct("number", INT, "weight", orNull(DOUBLE), "gift", BOOL)),
          "counts", map(LONG));
  private static final Object[] INPUT = {7, 1, 1, 1, 0.5, true, 1, 2, 0, false, 0, 1, "a", 3, 0};
  private static final Order ORDER =
      new Order(
          7,
          Optional.empty(),
          List.of(new Line(1, 0.5, true), new Line(2, null, false)),
          Map.of("a", (short) 3));
  private static final Row ROW =
      Row.of(
          "order_id", 7L,
          "lines",
              List.of(
                  Row.of("number", 1L, "weight", 0.5, "gift", true),
                  Row.of("number", 2L, "weight", null, "gift", false)),
          "counts", Map.of("a", 3L));
  private static final Type LINE =
      Type.Struct.of(
          Field.of("number", Type.INT8),
          Field.of("weight", Type.FLOAT32).orNull(),
          Field.of("gift", Type.BOOL));

  private final CallTable table =
      new CallTable(
          Field.of("order_id", new Type.Int(64, false)),
          Field.of("note", Type.TEXT).orAbsent(),
          Field.of("lines", new Type.ListOf(LINE, false)),
          Field.of("counts", new Type.MapOf(Type.TEXT, Type.INT32, false)));

  @Test
  void aSchemaDecodesIntoARecordOrARow() {
    assertThat(decode(SCHEMA, Order.class, INPUT)).isEqualTo(ORDER);
    assertThat(decode(SCHEMA, Row.class, INPUT)).isEqualTo(ROW);
  }

  @Test
  void schemalessInputDecodesIntoARecordOrPassesThrough() {
    assertThat(decode(ANY, Order.class, ROW.with("other", TEXT))).isEqualTo(ORDER);
    assertThat(decode(ANY, Row.class, ROW)).isSameAs(ROW);
  }

  @Test
  void aRecordAndARowMakeTheSameCalls() {
    assertThat(table.encode(ORDER))
        .isEqualTo(table.encode(ROW))
        .hasToString(
            "[7, <absent>, 1, <value>, 0.5, true, 2, <null>, false, <list of 2>, a, 3, <map of 1>]");
  }

  @Test
  void anOpenTableGetsPlainValuesUnderTheRecordsOwnNames() {
    Encoder<Order, RowBlock> encoder =
        Binder.encoders(Shape.of(Order.class), new RowTable(Type.Struct.OPEN, false)).get();
    encoder.encode(ORDER);
    assertThat(encoder.builder().seal().rows())
        .containsExactly(ROW.without("order_id").with("orderId", 7L));
  }
}
