package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Whatever passes validation compiles, and then gives a value or a plainly worded record error. */
final class SoundnessTest {
  private static final long SEED = Long.getLong("weir.expressions.seed", 1);
  private static final int CASES = Integer.getInteger("weir.expressions.cases", 600);

  private static final List<String> LEAVES =
      split(
          """
          x; x; x; y; y; y; x.a; absent; record; null; null; dyn(null); [null][0]; true; 0; 2; 1u
          9223372036854775807; 0.0; 2.5; 1e308; 0.12345678901234567890123; decimal('1.5'); ''; 'a'; 'UTC'
          'day'; 'HH'; 'yyyy'; 'up'; '%d %s'; b'a'; []; [1, null]; {}; {'a': null}; int; date('2026-01-31')
          time('12:00'); duration('1h'); timestamp(0)
          """);

  /** Each {@code #} stands for any expression, whether or not its type fits. */
  private static final List<String> FORMS =
      split(
          """
          # + #; # - #; # * #; # / #; # % #; -#; !#; # < #; # >= #; # == #; # != #; # in #; #[#]; #.a
          # && #; # || #; # ? # : #; x ? # : #; [#, #]; {#: #}; has(#.a); #.all(x, #); #.exists(y, #)
          #.exists_one(x, #); #.map(x, #); #.map(y, #, #); #.filter(x, #); type(#); type(#) in [#]; dyn(#)
          int(#); uint(#); double(#); decimal(#); string(#); bool(#); bytes(#); uuid(#); size(#)
          round(#, #, 'up'); math.abs(#); math.greatest(#, #); math.least(#); math.sqrt(#); math.round(#)
          math.bitShiftLeft(#, #); #.substring(#); #.split(#); #.join(); #.matches(#); #.format(#)
          #.upperAscii(); sha256(#); parseJson(#); date(#); date(#, #); date(#, #, #); time(#); duration(#)
          timestamp(#); timestamp(#, #); fromUnixSeconds(#); fromUnixMillis(#); parseDate(#, #)
          #.getHours(); #.getFullYear(); #.plus(#, 'day'); #.truncate('day')
          """);

  private static final List<Object> VALUES =
      Arrays.asList(
          null,
          true,
          0L,
          Long.MIN_VALUE,
          2.5,
          Double.NaN,
          1.5f,
          BigInteger.TEN.pow(20),
          new BigDecimal("-0.50"),
          "2026",
          new byte[] {-1},
          new UUID(1, 2),
          List.of(1L, "a"),
          Row.of("a", 1L),
          Instant.EPOCH,
          LocalDate.EPOCH,
          LocalTime.NOON,
          Duration.ofMinutes(1));

  private final Random random = new Random(SEED);

  @Test
  void whateverIsAcceptedCompilesAndRuns() {
    int accepted = 0;
    for (int i = 0; i < CASES; i++) {
      String source = expression(1 + random.nextInt(3));
      try {
        accepted += runsIfAccepted(source) ? 1 : 0;
      } catch (RuntimeException | LinkageError | AssertionError e) {
        throw new AssertionError(source, e);
      }
    }
    assertThat(accepted).isGreaterThan(CASES / 5);
  }

  @Test
  void largestExpressionsCompile() {
    for (String part : List.of("x + y, ", "x.a, ", "x ? y : 1, ", "x || y, ", "x.all(e, y), ")) {
      int count =
          1_000
              / (int) Expression.parse(part.replaceAll(", $", "")).root().withDescendants().count();
      assertThat(runsIfAccepted("[" + part.repeat(count - 1) + "1]")).as(part).isTrue();
    }
  }

  private boolean runsIfAccepted(String source) {
    Expression expression;
    try {
      expression = Expression.parse(source);
    } catch (WeirException refusal) {
      assertThat(refusal.descriptor()).isEqualTo(Errors.CONFIGURATION_INVALID);
      assertSpeaksNoJava(refusal);
      return false;
    }
    Evaluator alone = expression.newEvaluator(() -> null);
    EvaluatorGroup group = EvaluatorGroup.compile(List.of(expression)).apply(() -> null)[0];
    for (int i = 0; i < 8; i++) {
      Row row = Row.of("x", pick(VALUES), "y", pick(VALUES));
      run(alone::evaluate, row);
      run(group::evaluate, row);
    }
    return true;
  }

  private static void run(Consumer<Row> evaluation, Row row) {
    try {
      evaluation.accept(row);
    } catch (WeirException failure) {
      assertThat(failure.failureClass()).isEqualTo(FailureClass.RECORD);
      assertSpeaksNoJava(failure);
    }
  }

  private static void assertSpeaksNoJava(WeirException failure) {
    assertThat(failure.explain(ErrorField.Visibility.RECORD_CONTENT))
        .doesNotContainPattern("java\\.|\\b[A-Z][a-z]+[A-Z][a-z]|\\bList\\w|\\bRow\\b|atZone");
  }

  private String expression(int depth) {
    if (depth == 0) {
      return pick(LEAVES);
    }
    List<String> parts = new ArrayList<>();
    for (String part : pick(FORMS).split("#", -1)) {
      parts.add(parts.isEmpty() ? part : "(" + expression(random.nextInt(depth)) + ")" + part);
    }
    return String.join("", parts);
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }

  private static List<String> split(String text) {
    return List.of(text.strip().split("; |\n"));
  }
}
