package dev.weir.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Conversion;
import dev.weir.fuzz.FormatDriver;
import dev.weir.fuzz.Inputs;
import dev.weir.fuzz.Oracle;
import dev.weir.steps.expression.Evaluator;
import dev.weir.steps.expression.Expression;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.TypeNames;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Pipeline files, their expressions, and the conversions from text. */
public final class StepTargets {
  private static final Defaults DEFAULTS =
      Defaults.STANDARD.withVariables(
          Map.of("EMPTY", "", "NUMBER", "7", "TEXT", "a: [${b}", "LONG", "x".repeat(100_000)));

  private static final Row ROW =
      Row.of(
          "i",
          7L,
          "least",
          Long.MIN_VALUE,
          "d",
          2.5,
          "nan",
          Double.NaN,
          "n",
          new BigDecimal("19.99"),
          "huge",
          new BigDecimal("1e10000"),
          "s",
          "Grüße 😀",
          "b",
          new byte[] {0, -1},
          "ok",
          true,
          "none",
          null,
          "ts",
          Instant.parse("2026-03-29T00:30:00.5Z"),
          "last",
          Instant.MAX,
          "day",
          LocalDate.of(2026, 1, 31),
          "clock",
          LocalTime.NOON,
          "local",
          LocalDateTime.MIN,
          "span",
          Duration.ofSeconds(Long.MAX_VALUE),
          "id",
          new UUID(1, 2),
          "l",
          Arrays.asList(1L, "a", null, List.of(2.5)),
          "m",
          Map.of(1L, "one"),
          "o",
          Row.of("k", 1L));

  private static final Meta META = new Position(FormatDriver.LANE, 5);

  private record Position(Lane lane, long offset) implements Meta {}

  private StepTargets() {}

  public static void pipelineFile(byte[] input, Oracle oracle) throws IOException {
    Inputs.file("secret", "hush\n".getBytes(UTF_8));
    Path file = Inputs.file("pipeline.yaml", input);
    oracle.attempt(
        () -> StepPipeline.load(file, DEFAULTS).pipeline(), Oracle.CONFIGURATION, Oracle.SCHEMA);
  }

  /** An expression over a row with a value of each type, some of them at the end of its range. */
  public static void expression(byte[] input, Oracle oracle) throws IOException {
    String source = new String(input, UTF_8);
    Evaluator evaluator =
        oracle.attempt(
            () -> Expression.parse(source).newEvaluator(() -> META), Oracle.CONFIGURATION);
    if (evaluator != null) {
      Oracle.requireStorable(oracle.attempt(() -> evaluator.evaluate(ROW), Oracle.RECORD));
    }
  }

  /**
   * A line with a type, one with a pattern, a unit or nothing, and then a text. Its value is the
   * same after a trip through text.
   */
  public static void cast(byte[] input, Oracle oracle) throws IOException {
    String[] lines = Inputs.lines(input, 3);
    Caster caster = oracle.attempt(() -> caster(lines[0], lines[1]), Oracle.CONFIGURATION);
    Object value =
        caster == null ? null : oracle.attempt(() -> caster.apply(lines[2]), Oracle.RECORD);
    if (value != null) {
      Oracle.requireStorable(value);
      Conversion toText = Conversion.between(caster.type(), Type.TEXT);
      Conversion back = Conversion.between(Type.TEXT, caster.type());
      Object again = oracle.attempt(() -> back.apply(toText.apply(value)), Oracle.RECORD);
      if (again != null
          && !(value instanceof BigDecimal exact && exact.compareTo((BigDecimal) again) == 0)) {
        Oracle.requireSame(again, value);
      }
    }
  }

  private static Caster caster(String name, String option) {
    Type type = TypeNames.parse(name);
    return new Caster(
        switch (option) {
          case "" -> CastSettings.of(type);
          case "down" -> new CastSettings(type, RoundingMode.DOWN, null, null, null);
          case "seconds" -> new CastSettings(type, null, CastSettings.Unit.SECONDS, null, null);
          default -> {
            ZoneId zone = type instanceof Type.Timestamp ? ZoneId.of("Europe/Paris") : null;
            yield new CastSettings(type, null, null, option, zone);
          }
        });
  }
}
