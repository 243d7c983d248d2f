package dev.weir.binding;

import static dev.weir.api.error.Errors.FIELD_MISSING;
import static dev.weir.api.error.Errors.FIELD_UNKNOWN;
import static dev.weir.api.error.Errors.SCHEMA_MISMATCH;
import static dev.weir.api.error.Errors.VALUE_INVALID;
import static dev.weir.binding.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.sink.RowBlock;
import dev.weir.api.sink.RowTable;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.NullUnmarked;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@NullUnmarked
final class EncoderTest {
  private static final Field ID = Field.of("id", Type.INT32);
  private static final Field NOTE = Field.of("note", Type.TEXT);

  record Id(long id) {}

  record Noted(long id, String note) {}

  record MaybeNoted(long id, Optional<String> note) {}

  record Holder(Object value) {}

  @Test
  @Tag("exact-values")
  void minusOneDoesNotWrapIntoAnUnsignedColumn() {
    for (int bits : new int[] {8, 32, 64, 256}) {
      CallTable table = new CallTable(Field.of("id", new Type.Int(bits, false)));
      assertFails(VALUE_INVALID, "id", () -> table.encode(new Id(-1)));
      assertFails(VALUE_INVALID, "id", () -> table.encode(Row.of("id", -1)));
    }
  }

  @Test
  @Tag("exact-values")
  void aLargeUnsignedValueComesAsItsBitPattern() {
    record Huge(BigInteger id) {}
    Type.Int type = new Type.Int(64, false);
    CallTable table = new CallTable(Field.of("id", type));
    assertThat(table.encode(new Huge(type.max()))).containsExactly(-1L);
    assertThat(table.encode(Row.of("id", type.max()))).containsExactly(-1L);
  }

  @Test
  @Tag("exact-values")
  void aBareNumberIsRefusedForATimeColumn() {
    CallTable table = new CallTable(Field.of("id", new Type.Timestamp(3)));
    assertThat(assertFails(SCHEMA_MISMATCH, "id", () -> table.encode(new Id(1))))
        .hasMessageContaining("unit");
    assertThat(assertFails(VALUE_INVALID, "id", () -> table.encode(Row.of("id", 1L))))
        .hasMessageContaining("unit");
  }

  @Test
  @Tag("exact-values")
  void nullElementsStayNull() {
    record Values(List<Double> values) {}
    CallTable table = new CallTable(Field.of("values", new Type.ListOf(Type.FLOAT64, true)));
    assertThat(table.encode(new Values(Arrays.asList(1.5, null))))
        .containsExactly("<value>", 1.5, "<null>", "<list of 2>");
  }

  @Test
  void everyKindOfComponentReachesItsWriterConverted() {
    record Everything(
        byte a,
        Short b,
        float c,
        int d,
        char e,
        DayOfWeek f,
        String g,
        OffsetDateTime h,
        double i,
        Boolean j,
        Holder k) {}
    CallTable table =
        new CallTable(
            Field.of("a", Type.INT64),
            Field.of("b", Type.FLOAT32),
            Field.of("c", Type.FLOAT64),
            Field.of("d", new Type.Decimal(5, 2)),
            Field.of("e", Type.TEXT),
            Field.of("f", Type.TEXT),
            Field.of("g", Type.BOOL),
            Field.of("h", new Type.Timestamp(0)),
            Field.of("i", Type.INT8),
            Field.of("j", Type.BOOL),
            Field.of("k", Type.ANY));
    OffsetDateTime time = OffsetDateTime.parse("2024-01-01T08:00+08:00");
    assertThat(
            table.encode(
                new Everything(
                    (byte) -1,
                    (short) 2,
                    0.5f,
                    3,
                    'x',
                    DayOfWeek.FRIDAY,
                    "true",
                    time,
                    4.0,
                    false,
                    new Holder(5))))
        .containsExactly(
            -1L,
            2.0,
            0.5,
            new BigDecimal("3.00"),
            "x",
            "FRIDAY",
            true,
            time.toInstant(),
            4L,
            false,
            Row.of("value", 5L));
  }

  @Test
  void aFieldWithNoColumnIsAnErrorUnlessTheTableIgnoresIt() {
    CallTable table = new CallTable(ID);
    assertFails(SCHEMA_MISMATCH, "note", () -> Binder.encoders(Shape.of(Noted.class), table));
    assertFails(
        FIELD_UNKNOWN, "note", () -> table.encode(Row.of("id", "not a number", "note", "a")));
    assertThat(table.calls).isEmpty();

    table.ignoresUnknown = true;
    assertThat(table.encode(new Noted(1, "a"))).containsExactly(1L);
    assertThat(table.encode(Row.of("note", "a", "ID", 1))).containsExactly(1L);
  }

  @Test
  void aRecordThatFillsNoColumnIsRefused() {
    CallTable table = new CallTable(NOTE.orAbsent());
    table.ignoresUnknown = true;
    assertFails(SCHEMA_MISMATCH, null, () -> table.encode(new Id(1)));
  }

  @Test
  void aRequiredColumnNeedsAValue() {
    CallTable table = new CallTable(ID, NOTE);
    assertFails(SCHEMA_MISMATCH, "note", () -> Binder.encoders(Shape.of(Id.class), table));
    assertFails(FIELD_MISSING, "note", () -> table.encode(new Noted(1, null)));
    assertFails(FIELD_MISSING, "note", () -> table.encode(new MaybeNoted(1, Optional.empty())));
    assertFails(FIELD_MISSING, "note", () -> table.encode(Row.of("id", 1)));
  }

  @Test
  void aColumnIsUsedAsOptionalOnlyIfTheRecordCanLackIt() {
    CallTable table = new CallTable(ID.orAbsent(), NOTE.orNull().orAbsent());
    assertThat(table.encode(new Id(1))).containsExactly(1L);
    assertThat(table.used).isEqualTo(Type.Struct.of(ID));

    assertThat(table.encode(new MaybeNoted(1, Optional.empty()))).containsExactly(1L, "<absent>");
    assertThat(table.encode(new MaybeNoted(1, Optional.of("a"))))
        .containsExactly(1L, "<present>", "<value>", "a");
    assertThat(table.used).isEqualTo(Type.Struct.of(ID, NOTE.orNull().orAbsent()));

    assertThat(table.encode(Row.of("note", null)))
        .containsExactly("<absent>", "<present>", "<null>");
  }

  @Test
  void anAbsentValueIsNullWhereThereIsNoDefault() {
    CallTable table = new CallTable(ID, NOTE.orNull());
    assertThat(table.encode(new MaybeNoted(1, Optional.empty()))).containsExactly(1L, "<null>");
    assertThat(table.encode(Row.of("id", 1))).containsExactly(1L, "<null>");
  }

  @Test
  @SuppressWarnings("JdkObsolete") // A list that is not for random access.
  void aWritersRefusalNamesItsColumn() {
    record Outer(List<Noted> items) {}
    CallTable table =
        new CallTable(
            Field.of(
                "items",
                new Type.ListOf(
                    Type.Struct.of(ID, Field.of("other", Type.BOOL).orAbsent(), NOTE), false)));
    List<Noted> items =
        new LinkedList<>(List.of(new Noted(1, "a"), new Noted(2, CallTable.REFUSED)));
    assertFails(VALUE_INVALID, "items.note", () -> table.encode(new Outer(items)));
    assertThat(table.calls).containsExactly(1L, "<absent>", "a", 2L, "<absent>");
    assertFails(VALUE_INVALID, "items.note", () -> table.encode(Row.of("items", items)));
  }

  @Test
  void aSimpleSinkGetsRowsUnderItsColumnsNamesWithoutAbsentFields() {
    RowTable table =
        new RowTable(Type.Struct.of(NOTE.orAbsent(), Field.of("ID", Type.TEXT)), false);
    Encoder<MaybeNoted, RowBlock> encoder =
        Binder.encoders(Shape.of(MaybeNoted.class), table).get();
    encoder.encode(new MaybeNoted(1, Optional.of("a")));
    encoder.encode(new MaybeNoted(2, Optional.empty()));
    assertThat(encoder.builder().seal().rows()).hasToString("[{note=a, ID=1}, {ID=2}]");
  }

  @Test
  void anOpenTableGetsWhatAUserPutInARowAsPlainValues() {
    Encoder<Row, RowBlock> encoder =
        Binder.encoders(
                Shape.of(Row.class), new RowTable(new Type.Struct(List.of(NOTE), true), false))
            .get();
    encoder.encode(
        Row.of("a", Set.of(new Id(1)), "NOTE", 2, "b", Map.of(DayOfWeek.MONDAY, 3), "c", null));
    assertThat(encoder.builder().seal().rows())
        .containsExactly(
            Row.of(
                "note", "2", "a", List.of(Row.of("id", 1L)), "b", Map.of("MONDAY", 3L), "c", null));
    assertFails(
        VALUE_INVALID,
        "a.b",
        () -> encoder.encode(Row.of("note", "", "a", Row.of("b", new Object()))));
  }

  @Test
  void aValueThatContainsItselfIsARecordError() {
    List<Object> cycle = new ArrayList<>();
    cycle.add(cycle);
    assertFails(
        VALUE_INVALID,
        "value",
        () -> new CallTable(Field.of("value", Type.ANY)).encode(new Holder(cycle)));
  }

  @Test
  void encodersShareTheirCodeButNotTheirBuilders() {
    Supplier<Encoder<Id, RowBlock>> encoders =
        Binder.encoders(Shape.of(Id.class), new CallTable(ID));
    List<Encoder<Id, RowBlock>> all =
        IntStream.range(0, 8).parallel().mapToObj(_ -> encoders.get()).toList();

    assertThat(all).allMatch(encoder -> encoder.getClass() == all.getFirst().getClass());
    assertThat(all.stream().map(encoder -> encoder.builder().writer())).doesNotHaveDuplicates();
  }

  @Test
  void aKeyIsReadAsItsColumnsWillHoldIt() {
    CallTable table = new CallTable(Field.of("ID", Type.TEXT), NOTE.orNull());
    List<String> key = List.of("note", "ID");
    assertThat(Binder.keyReader(Shape.of(Noted.class), table, key).apply(new Noted(1, "a")))
        .hasToString("{note=a, ID=1}");

    Function<Row, Row> reader = Binder.keyReader(Shape.of(Row.class), table, key);
    assertThat(reader.apply(Row.of("other", 0, "id", 1))).hasToString("{note=null, ID=1}");
    assertFails(FIELD_MISSING, "ID", () -> reader.apply(Row.of("id", null)));
    assertFails(SCHEMA_MISMATCH, "note", () -> Binder.keyReader(Shape.of(Id.class), table, key));
    assertFails(
        SCHEMA_MISMATCH, "x", () -> Binder.keyReader(Shape.of(Id.class), table, List.of("x")));
  }

  @Test
  void aKeyThatTheServerWouldFillInIsMissing() {
    CallTable table = new CallTable(ID, NOTE.orNull().orAbsent());
    Function<MaybeNoted, Row> reader =
        Binder.keyReader(Shape.of(MaybeNoted.class), table, List.of("note"));
    assertFails(FIELD_MISSING, "note", () -> reader.apply(new MaybeNoted(1, Optional.empty())));
  }
}
