package dev.weir.binding.conversion;

import static dev.weir.api.error.Errors.VALUE_INVALID;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

@Tag("exact-values")
final class ConversionPropertiesTest {
  private static final Object REFUSED = "a record error";

  @Provide
  Arbitrary<Type.Int> integers() {
    return Combinators.combine(
            Arbitraries.of(1, 8, 16, 32, 63, 64, 128, 256), Arbitraries.of(true, false))
        .as(Type.Int::new);
  }

  @Provide
  Arbitrary<Type.Decimal> decimals() {
    return Combinators.combine(
            Arbitraries.integers().between(1, 40), Arbitraries.integers().between(0, 12))
        .as(Type.Decimal::new);
  }

  @Provide
  Arbitrary<BigDecimal> numbers() {
    Arbitrary<BigInteger> bounds =
        integers().flatMap(type -> Arbitraries.of(type.min(), type.max()));
    Arbitrary<BigInteger> digits = Arbitraries.oneOf(bounds, Arbitraries.bigIntegers());
    return Combinators.combine(
            digits,
            Arbitraries.of(-1, 0, 1),
            Arbitraries.of(0, 0, 0, -3, 2, 9, 30),
            Arbitraries.of(0, 4))
        .as(
            (unscaled, step, scale, zeros) ->
                new BigDecimal(unscaled.add(BigInteger.valueOf(step)), scale)
                    .setScale(scale + zeros, RoundingMode.UNNECESSARY));
  }

  @Property(seed = "1", tries = 4_000, edgeCases = EdgeCasesMode.NONE)
  void aNumberBecomesAnIntegerIfItIsWholeAndInRange(
      @ForAll("numbers") BigDecimal value, @ForAll("integers") Type.Int to) {
    BigInteger whole = value.toBigInteger();
    boolean isWhole = new BigDecimal(whole).compareTo(value) == 0;
    Object expected = isWhole && fits(whole, to) ? plain(whole, to) : REFUSED;
    assertThat(convert(Type.Decimal.UNBOUNDED, to, value)).isEqualTo(expected);
    assertThat(convert(Type.TEXT, to, value.toString())).isEqualTo(expected);
    if (isWhole) {
      assertThat(convert(Type.ANY, to, whole)).isEqualTo(expected);
    }
  }

  @Property(seed = "2")
  void theBoundsOfAnIntegerConvertExactlyIfTheyFit(
      @ForAll("integers") Type.Int from, @ForAll("integers") Type.Int to) {
    for (BigInteger bound : List.of(from.min(), from.max())) {
      assertThat(convert(from, to, plain(bound, from)))
          .isEqualTo(fits(bound, to) ? plain(bound, to) : REFUSED);
    }
  }

  @Property(seed = "3", tries = 4_000, edgeCases = EdgeCasesMode.NONE)
  void aNumberBecomesADecimalIfNoDigitIsLost(
      @ForAll("numbers") BigDecimal value, @ForAll("decimals") Type.Decimal to) {
    assertThat(convert(Type.Decimal.UNBOUNDED, to, value)).isEqualTo(exactly(value, to));
    assertThat(convert(Type.TEXT, to, value.toPlainString())).isEqualTo(exactly(value, to));
  }

  @Property(seed = "4")
  void theLongestValueOfADecimalConvertsExactlyIfItFits(
      @ForAll("decimals") Type.Decimal from, @ForAll("decimals") Type.Decimal to) {
    BigDecimal nines = new BigDecimal(new BigInteger("9".repeat(from.precision())), from.scale());
    assertThat(convert(from, to, nines)).isEqualTo(exactly(nines, to));
  }

  @Property(seed = "5")
  void aFloatIsItsShortestDecimalForm(@ForAll double value, @ForAll("decimals") Type.Decimal to) {
    assertThat(convert(Type.FLOAT64, to, value)).isEqualTo(exactly(BigDecimal.valueOf(value), to));
  }

  @Property(seed = "6")
  void everyFloatSurvivesText(@ForAll long bits) {
    assertSurvivesText(Type.FLOAT64, Double.longBitsToDouble(bits));
    assertSurvivesText(Type.FLOAT32, Float.intBitsToFloat((int) bits));
  }

  @Property(seed = "7", edgeCases = EdgeCasesMode.NONE)
  void timesSurviveTextAndKeepOnlyWhatTheirDigitsHold(
      @ForAll @LongRange(min = -400_000_000_000L, max = 400_000_000_000L) long seconds,
      @ForAll @IntRange(max = 999) int fraction,
      @ForAll @IntRange(max = 6) int shift,
      @ForAll @IntRange(max = 9) int digits) {
    long nanos = fraction * Math.powExact(10L, shift);
    Instant instant = Instant.ofEpochSecond(seconds, nanos);
    LocalDateTime local = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
    boolean fits = BigDecimal.valueOf(nanos, 9).stripTrailingZeros().scale() <= digits;
    Map<Type, Object> values =
        Map.of(
            new Type.Timestamp(digits),
            instant,
            new Type.LocalTimestamp(digits),
            local,
            new Type.Time(digits),
            local.toLocalTime());
    values.forEach(
        (type, value) -> {
          assertThat(convert(Type.ANY, type, value)).isEqualTo(fits ? value : REFUSED);
          assertThat(convert(Type.TEXT, type, convert(Type.ANY, Type.TEXT, value)))
              .isEqualTo(fits ? value : REFUSED);
        });
    assertSurvivesText(Type.DATE, local.toLocalDate());
    assertSurvivesText(Type.DURATION, Duration.between(Instant.EPOCH, instant));
  }

  @Property(seed = "8", tries = 3_000)
  void anyTextConvertsOrIsARecordError(@ForAll("nearMisses") String text) {
    for (ValueKind kind : ValueKind.values()) {
      assertThat(convert(Type.ANY, kind.type(), text))
          .isInstanceOfAny(String.class, kind.type().valueClass());
    }
  }

  @Provide
  Arbitrary<String> nearMisses() {
    return Arbitraries.of(
            "0",
            "1",
            "999999999",
            "-",
            "+",
            ".",
            "e",
            "2024-02-29",
            "T",
            " ",
            "23:59",
            ":60",
            "Z",
            "P",
            "S",
            "D")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  private static void assertSurvivesText(Type type, Object value) {
    assertThat(convert(Type.TEXT, type, convert(type, Type.TEXT, value))).isEqualTo(value);
  }

  private static Object exactly(BigDecimal value, Type.Decimal to) {
    BigDecimal scaled = value.setScale(to.scale(), RoundingMode.HALF_UP);
    boolean fits = scaled.unscaledValue().abs().compareTo(BigInteger.TEN.pow(to.precision())) < 0;
    return fits && scaled.compareTo(value) == 0 ? scaled : REFUSED;
  }

  private static boolean fits(BigInteger value, Type.Int type) {
    return value.compareTo(type.min()) >= 0 && value.compareTo(type.max()) <= 0;
  }

  private static Object plain(BigInteger value, Type.Int type) {
    return type.valueClass() == Long.class ? (Object) value.longValueExact() : value;
  }

  private static Object convert(Type from, Type to, Object value) {
    Conversion conversion = Conversion.between(from, to);
    try {
      return conversion.apply(value);
    } catch (WeirException failure) {
      assertThat(failure.descriptor()).isEqualTo(VALUE_INVALID);

      return REFUSED;
    }
  }
}
