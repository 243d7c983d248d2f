package dev.weir.binding;

import static dev.weir.api.error.Errors.CHECK_FAILED;
import static dev.weir.api.error.Errors.DECODE_FAILED;
import static dev.weir.api.error.Errors.FIELD_MISSING;
import static dev.weir.api.error.Errors.SCHEMA_MISMATCH;
import static dev.weir.api.error.Errors.VALUE_INVALID;
import static dev.weir.binding.Failures.assertFails;
import static dev.weir.binding.ListCursor.ANY;
import static dev.weir.binding.ListCursor.BOOL;
import static dev.weir.binding.ListCursor.DOUBLE;
import static dev.weir.binding.ListCursor.FLOAT;
import static dev.weir.binding.ListCursor.INT;
import static dev.weir.binding.ListCursor.LONG;
import static dev.weir.binding.ListCursor.NULL;
import static dev.weir.binding.ListCursor.TEXT;
import static dev.weir.binding.ListCursor.decode;
import static dev.weir.binding.ListCursor.list;
import static dev.weir.binding.ListCursor.map;
import static dev.weir.binding.ListCursor.object;
import static dev.weir.binding.ListCursor.orNull;
import static dev.weir.binding.ListCursor.struct;
import static dev.weir.binding.ListCursor.union;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.Read;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.NullUnmarked;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@NullUnmarked
final class DecoderTest {
  record Id(long id) {}

  record Text(String value) {}

  record Small(byte value) {}

  record Items(List<Small> items) {}

  record Lenient(long id, @Nullable String note, Optional<Long> count) {}

  @NullMarked
  record Strict(String name, List<String> tags) {}

  record Node(int value, Node next) {}

  record Positive(long id) {
    Positive {
      if (id <= 0) {
        throw new IllegalArgumentException("not positive: " + id);
      }
    }
  }

  record Everything(
      boolean flag,
      byte tiny,
      Short little,
      float single,
      Double wide,
      char letter,
      BigInteger huge,
      BigDecimal exact,
      DayOfWeek day,
      OffsetDateTime offset,
      ZonedDateTime zoned,
      Object any,
      Row row) {}

  @Test
  void everyKindOfComponentIsFilledFromASchemaAndFromARowAlike() {
    Instant at = Instant.ofEpochMilli(1_700_000_000_123L);
    Read<ListCursor> instant = object(new Type.Timestamp(3));
    Read<ListCursor> schema =
        struct(
            "flag",
            BOOL,
            "tiny",
            LONG,
            "little",
            INT,
            "single",
            DOUBLE,
            "wide",
            LONG,
            "letter",
            TEXT,
            "huge",
            LONG,
            "exact",
            FLOAT,
            "day",
            TEXT,
            "offset",
            instant,
            "zoned",
            instant,
            "any",
            list(FLOAT),
            "row",
            struct("a", INT));
    Object[] input = {true, -128, 300, 0.1, 5, "x", 9, 0.1f, "MONDAY", at, at, 1, 1.5f, 0, 4};
    Everything expected =
        new Everything(
            true,
            (byte) -128,
            (short) 300,
            0.1f,
            5.0,
            'x',
            BigInteger.valueOf(9),
            new BigDecimal("0.1"),
            DayOfWeek.MONDAY,
            at.atOffset(ZoneOffset.UTC),
            at.atZone(ZoneOffset.UTC),
            List.of(1.5f),
            Row.of("a", 4L));

    assertThat(decode(schema, Everything.class, input)).isEqualTo(expected);
    assertThat(decode(ANY, Everything.class, decode(schema, Row.class, input))).isEqualTo(expected);
  }

  @Test
  @Tag("exact-values")
  void aValueThatDoesNotFitNamesItsPathAndKeepsTheValueOutOfTheMessage() {
    WeirException failure =
        assertFails(
            VALUE_INVALID,
            "items.value",
            () ->
                decode(struct("items", list(struct("value", LONG))), Items.class, 2, 1, 12345, 0));
    assertThat(failure.field(ErrorField.VALUE)).isEqualTo("12345");
    assertThat(failure.getMessage()).contains("int8").doesNotContain("12345");
    assertFails(
        VALUE_INVALID,
        "items.value",
        () -> decode(ANY, Items.class, Row.of("items", List.of(Row.of("value", 128L)))));
  }

  @Test
  void aFormatsFailureGetsThePathEvenInASkippedField() {
    Read<ListCursor> schema = struct("extra", struct("inner", TEXT), "id", LONG);
    assertFails(
        DECODE_FAILED, "extra.inner", () -> decode(schema, Id.class, DECODE_FAILED.because("cut")));
    assertFails(
        DECODE_FAILED, "id", () -> decode(schema, Row.class, "a", DECODE_FAILED.because("cut")));
  }

  @Test
  void fieldsThatTheRecordLacksAreSkippedUnbuilt() {
    Read<ListCursor> schema =
        struct(
            "a",
            list(struct("b", orNull(TEXT))),
            "id",
            new Read.Skip<>(ListCursor::next),
            "ID",
            LONG,
            "c",
            map(TEXT));
    ListCursor cursor = new ListCursor(2, 1, "x", 0, 0, "hidden", 7, 1, "k", "v", 0);
    assertThat(Binder.decoder(schema, Shape.of(Id.class)).decode(cursor)).isEqualTo(new Id(7));
    assertThat(cursor.objectsBuilt).isZero();
  }

  @Test
  void anExactNameWinsAndOtherRivalsAreAmbiguous() {
    assertThat(decode(struct("ID", LONG, "id", LONG), Id.class, 1, 2)).isEqualTo(new Id(2));
    assertFails(SCHEMA_MISMATCH, "id", () -> decode(struct("ID", LONG, "Id", LONG), Id.class));
    assertFails(VALUE_INVALID, "id", () -> decode(ANY, Id.class, Row.of("ID", 1L, "Id", 2L)));
  }

  @Test
  void typesThatCanNeverFitAreRefusedWhenBound() {
    WeirException failure =
        assertFails(
            SCHEMA_MISMATCH,
            "items.value",
            () -> decode(struct("items", list(struct("value", BOOL))), Items.class));
    assertThat(failure.getMessage()).contains("bool", "int8", "remedy");
    assertFails(SCHEMA_MISMATCH, "id", () -> decode(struct("id", list(LONG)), Id.class));
    assertFails(SCHEMA_MISMATCH, null, () -> decode(LONG, Id.class));
    assertFails(SCHEMA_MISMATCH, null, () -> decode(LONG, Row.class));
  }

  @Test
  void onlyOptionalAndAnnotatedComponentsMayBeMissingFromASchema() {
    assertThat(decode(struct("id", LONG), Lenient.class, 1))
        .isEqualTo(new Lenient(1, null, Optional.empty()));
    assertFails(SCHEMA_MISMATCH, "value", () -> decode(struct("id", LONG), Text.class));
  }

  @Test
  void aFieldAbsentFromARowIsNullEmptyOrMissing() {
    assertThat(decode(ANY, Lenient.class, Row.of("id", 1L)))
        .isEqualTo(new Lenient(1, null, Optional.empty()));
    assertThat(decode(ANY, Text.class, Row.of())).isEqualTo(new Text(null));
    assertFails(FIELD_MISSING, "id", () -> decode(ANY, Id.class, Row.of()));
  }

  @Test
  void nullIsNotAbsent() {
    Read<ListCursor> schema = struct("id", LONG, "count", orNull(INT));
    assertThat(decode(schema, Lenient.class, 1, 1, 5).count()).contains(5L);
    assertThat((Object) decode(schema, Lenient.class, 1, 0).count()).isNull();
    assertThat((Object) decode(ANY, Lenient.class, Row.of("id", 1L, "count", null)).count())
        .isNull();
  }

  @Test
  void nullIntoSomethingNotNullableIsAMissingField() {
    Read<ListCursor> schema = struct("name", orNull(TEXT), "tags", list(ANY));
    assertFails(FIELD_MISSING, "name", () -> decode(schema, Strict.class, 0));
    assertFails(FIELD_MISSING, "tags", () -> decode(schema, Strict.class, 1, "a", 1, null, 0));
    assertFails(FIELD_MISSING, "id", () -> decode(struct("id", NULL), Id.class));
    assertFails(FIELD_MISSING, "id", () -> decode(struct("id", ANY), Id.class, (Object) null));
  }

  @Test
  void eachBranchOfAUnionConvertsByItself() {
    Read<ListCursor> failing = new Read.Failing<>(() -> DECODE_FAILED.because("unresolved"));
    Read<ListCursor> schema = struct("id", union(List.of(INT, TEXT, BOOL, failing, DOUBLE)));
    assertThat(decode(schema, Id.class, 0, 5)).isEqualTo(new Id(5));
    assertThat(decode(schema, Id.class, 1, "6")).isEqualTo(new Id(6));
    assertThat(decode(schema, Id.class, 4, 7.0)).isEqualTo(new Id(7));
    assertFails(VALUE_INVALID, "id", () -> decode(schema, Id.class, 2, true));
    assertFails(DECODE_FAILED, "id", () -> decode(schema, Id.class, 3));
    assertFails(
        SCHEMA_MISMATCH,
        "id",
        () -> decode(struct("id", union(List.of(NULL, BOOL, failing))), Id.class));
  }

  @Test
  void aPayloadThatIsNotAStructCannotBeDecoded() {
    assertFails(DECODE_FAILED, null, () -> decode(ANY, Id.class, List.of()));
    assertFails(DECODE_FAILED, null, () -> decode(ANY, Row.class, (Object) null));
    assertFails(DECODE_FAILED, null, () -> decode(orNull(struct("id", LONG)), Row.class, 0));
    assertThat(decode(orNull(struct("id", LONG)), Id.class, 1, 3)).isEqualTo(new Id(3));
  }

  @Test
  void whatAConstructorThrowsIsAFailedCheck() {
    WeirException failure =
        assertFails(CHECK_FAILED, null, () -> decode(struct("id", LONG), Positive.class, -77));
    assertThat(failure.field(ErrorField.MESSAGE)).contains("-77");
    assertThat(failure.getMessage()).doesNotContain("-77");
    assertFails(CHECK_FAILED, null, () -> decode(ANY, Positive.class, Row.of("id", 0L)));
  }

  @Test
  void aFormatsBugIsNotBadData() {
    assertThatThrownBy(
            () -> decode(struct("id", LONG), Positive.class, new IllegalStateException()))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void recursionStopsAtItsLimitWhetherBuiltOrSkipped() {
    AtomicReference<Read<ListCursor>> node = new AtomicReference<>();
    node.set(struct("value", INT, "next", orNull(new Read.Recursive<>(node::get))));
    assertThat(decode(node.get(), Node.class, chain(1))).isEqualTo(new Node(1, new Node(1, null)));
    assertThat(decode(ANY, Node.class, decode(node.get(), Row.class, chain(200))))
        .isEqualTo(decode(node.get(), Node.class, chain(200)));
    for (Class<?> type : List.of(Node.class, Row.class, Small.class)) {
      assertThatThrownBy(() -> decode(node.get(), type, chain(201)))
          .hasMessageContainingAll(DECODE_FAILED.code(), "200 levels");
    }
  }

  @Test
  void listsAreUnmodifiableAndEmptyOnesShared() {
    Read<ListCursor> schema = struct("items", list(orNull(struct("value", INT))));
    List<Small> items = decode(schema, Items.class, 1, 0, 1, 1, 1, 1, 1, 2, 0).items();
    assertThat(items).containsExactly(null, new Small((byte) 1), new Small((byte) 2));
    assertThatThrownBy(() -> items.set(0, null)).isInstanceOf(UnsupportedOperationException.class);
    assertThat(decode(schema, Items.class, 0).items())
        .isSameAs(decode(schema, Items.class, 0).items());
  }

  @Test
  void structsAndMapsConvertToEachOther() {
    record Both(Map<String, Long> counts, Id id) {}
    Read<ListCursor> schema = struct("counts", struct("a", INT), "id", map(TEXT));
    assertThat(decode(schema, Both.class, 1, 1, "id", "2", 0))
        .isEqualTo(new Both(Map.of("a", 1L), new Id(2)));
  }

  @Test
  @Tag("exact-values")
  void mapKeysThatCollideAreAnError() {
    record Counts(Map<Long, Long> counts) {}
    assertFails(
        VALUE_INVALID,
        "counts",
        () -> decode(struct("counts", map(LONG)), Counts.class, 2, "1", 1, "01", 2, 0));
  }

  @Test
  void anUnknownEnumNameListsTheKnownOnes() {
    record Day(DayOfWeek day) {}
    assertThat(
            assertFails(
                VALUE_INVALID, "day", () -> decode(struct("day", TEXT), Day.class, "monday")))
        .hasMessageContaining("SUNDAY");
  }

  private static Object[] chain(int links) {
    Object[] input = new Object[2 * links + 2];
    Arrays.fill(input, 1);
    input[input.length - 1] = 0;
    return input;
  }
}
