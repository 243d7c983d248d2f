package dev.weir.binding.conversion;

import static dev.weir.api.error.Errors.FIELD_MISSING;
import static dev.weir.api.error.Errors.SCHEMA_MISMATCH;
import static dev.weir.api.error.Errors.VALUE_INVALID;
import static dev.weir.binding.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("exact-values")
final class ConversionTest {
  private static final Type INSTANT = new Type.Timestamp(9);
  private static final Type LOCAL = new Type.LocalTimestamp(9);
  private static final Type MONEY = new Type.Decimal(18, 2);
  private static final String ID = "00112233-4455-6677-8899-aabbccddeeff";

  static Stream<Arguments> exact() {
    return Stream.of(
        Arguments.of(new BigDecimal("12.3400"), MONEY, new BigDecimal("12.34")),
        Arguments.of(new BigDecimal("0e999999999"), MONEY, new BigDecimal("0.00")),
        Arguments.of(0.1f, MONEY, new BigDecimal("0.10")),
        Arguments.of(1e15, Type.INT64, 1_000_000_000_000_000L),
        Arguments.of(Long.MAX_VALUE, Type.FLOAT32, 0x1p63f),
        Arguments.of(Double.NEGATIVE_INFINITY, Type.FLOAT32, Float.NEGATIVE_INFINITY),
        Arguments.of(new BigDecimal("1e3"), Type.TEXT, "1000"),
        Arguments.of(LocalTime.NOON, Type.TEXT, "12:00:00"),
        Arguments.of("TRUE", Type.BOOL, true),
        Arguments.of("007", Type.INT8, 7L),
        Arguments.of(ID, Type.UUID, new UUID(0x0011223344556677L, 0x8899aabbccddeeffL)),
        Arguments.of(
            "2023-11-15 06:13:20.123+08:00", INSTANT, Instant.ofEpochMilli(1_700_000_000_123L)),
        Arguments.of("é", new Type.Bytes(OptionalInt.of(2)), new byte[] {(byte) 0xC3, (byte) 0xA9}),
        Arguments.of(new byte[] {(byte) 0xC3, (byte) 0xA9}, Type.TEXT, "é"),
        Arguments.of(
            Row.of("a", "1"), new Type.MapOf(Type.TEXT, Type.INT8, false), Map.of("a", 1L)),
        Arguments.of(Map.of("A", 1), Type.Struct.of(Field.of("a", Type.TEXT)), Row.of("a", "1")));
  }

  static Stream<Arguments> inexact() {
    return Stream.of(
        Arguments.of(new BigDecimal("12.3456"), MONEY),
        Arguments.of(0.1 + 0.2, MONEY),
        Arguments.of(Double.NaN, MONEY),
        Arguments.of(0x1p63, Type.INT64),
        Arguments.of(1e39, Type.FLOAT32),
        Arguments.of(BigInteger.TEN.pow(309), Type.FLOAT64),
        Arguments.of("1e309", Type.FLOAT64),
        Arguments.of("1d", Type.FLOAT64),
        Arguments.of("1 2", Type.INT64),
        Arguments.of("", Type.INT64),
        Arguments.of("١", Type.INT64),
        Arguments.of("maybe", Type.BOOL),
        Arguments.of("1-2-3-4-5", Type.UUID),
        Arguments.of("2023-02-29", Type.DATE),
        Arguments.of("2023-11-14T22:13:20", INSTANT),
        Arguments.of("2016-12-31T23:59:60Z", INSTANT),
        Arguments.of("2023-11-14T22:13:20Z", LOCAL),
        Arguments.of("abc", new Type.Bytes(OptionalInt.of(4))),
        Arguments.of("\ud800", Type.BYTES),
        Arguments.of(new byte[] {(byte) 0xC3}, Type.TEXT),
        Arguments.of(List.of(), Type.TEXT),
        Arguments.of(Map.of(1, 1), Type.Struct.OPEN));
  }

  static Stream<Arguments> refused() {
    return Stream.of(
        Arguments.of(Type.INT64, INSTANT, "unit"),
        Arguments.of(Type.INT32, Type.DATE, "unit"),
        Arguments.of(Type.FLOAT64, Type.DURATION, "unit"),
        Arguments.of(LOCAL, INSTANT, "zone"),
        Arguments.of(INSTANT, LOCAL, "zone"),
        Arguments.of(INSTANT, Type.INT64, "stage"),
        Arguments.of(Type.BOOL, Type.INT8, "stage"),
        Arguments.of(Type.TEXT, Type.Struct.OPEN, "stage"));
  }

  @ParameterizedTest
  @MethodSource("exact")
  void aValueThatFitsArrivesExactly(Object value, Type to, Object expected) {
    assertThat(Conversion.between(Type.ANY, to).apply(value)).isEqualTo(expected);
  }

  @ParameterizedTest
  @MethodSource("inexact")
  void aValueThatDoesNotFitIsARecordError(Object value, Type to) {
    WeirException failure =
        assertFails(VALUE_INVALID, null, () -> Conversion.between(Type.ANY, to).apply(value));
    assertThat(failure.field(ErrorField.VALUE)).isNotNull();
  }

  @ParameterizedTest
  @MethodSource("refused")
  void aPairThatWouldNeedAGuessIsRefused(Type from, Type to, String remedy) {
    WeirException failure = assertFails(SCHEMA_MISMATCH, null, () -> Conversion.between(from, to));
    assertThat(failure.field(ErrorField.REASON)).contains(from.toString(), to.toString());
    assertThat(failure.field(ErrorField.REMEDY)).contains(remedy);
  }

  @Test
  void theErrorSaysHowToRound() {
    Conversion conversion = Conversion.between(Type.TEXT, MONEY);
    assertThat(assertFails(VALUE_INVALID, null, () -> conversion.apply("0.001")))
        .hasMessageContaining("or round the value");
  }

  /** Writing any of these out would exhaust the heap. */
  @ParameterizedTest
  @ValueSource(strings = {"1e999999999", "1e-999999999", "-123.4e2000000000"})
  void aHugeExponentIsNeverWrittenOut(String text) {
    for (Type to : List.of(Type.INT64, NumberConversions.BIG_INTEGER, MONEY)) {
      assertFails(VALUE_INVALID, null, () -> Conversion.between(Type.TEXT, to).apply(text));
      assertFails(
          VALUE_INVALID, null, () -> Conversion.between(Type.ANY, to).apply(new BigDecimal(text)));
    }
    assertFails(
        VALUE_INVALID,
        null,
        () -> Conversion.between(Type.ANY, Type.TEXT).apply(new BigDecimal(text)));
  }

  @Test
  void aNumberHasAtMostAThousandDigits() {
    Conversion conversion = Conversion.between(Type.TEXT, NumberConversions.BIG_INTEGER);
    assertThat(conversion.apply("9".repeat(1_000)))
        .isEqualTo(BigInteger.TEN.pow(1_000).subtract(BigInteger.ONE));
    assertFails(VALUE_INVALID, null, () -> conversion.apply("9".repeat(1_001)));
  }

  @Test
  void aNullInAContainerNeedsANullablePart() {
    Type narrow = Type.Struct.of(Field.of("a", new Type.ListOf(Type.INT8, false)));
    Type wide = Type.Struct.of(Field.of("a", new Type.ListOf(Type.INT8, true)).orNull());
    Row row = Row.of("a", Collections.singletonList(null));
    assertThat(Conversion.between(wide, wide).apply(row)).isEqualTo(row);
    assertFails(FIELD_MISSING, "a", () -> Conversion.between(wide, narrow).apply(row));
  }

  @Test
  @Tag("bounded-memory")
  void namesAreBoundOnceAndForgottenWhenThereAreTooMany() {
    NamesCache<Object> cache = new NamesCache<>(1, _ -> new Object());
    Object plan = cache.get(FieldNames.of(List.of("a")));
    assertThat(cache.get(FieldNames.of(List.of("a")))).isSameAs(plan);
    for (int i = 0; i < 20_000; i++) {
      cache.get(FieldNames.of(List.of("name" + i)));
    }
    assertThat(cache.get(FieldNames.of(List.of("a")))).isNotSameAs(plan);
  }
}
