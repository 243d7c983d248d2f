package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("exact-values")
final class SqliteValuesTest {
  private static final String REFUSED = "record.value.invalid";

  private final Random random = new Random(1);
  private Database database;

  @BeforeEach
  void createDatabase(@TempDir Path folder) {
    database = new Database(folder);
  }

  static Stream<Arguments> cases() {
    BigDecimal precise = new BigDecimal("1234567890.1234567890123");
    return Stream.of(
        arguments("INTEGER", Long.MAX_VALUE, Long.MAX_VALUE),
        arguments("INTEGER", "12", 12L),
        arguments("INTEGER", true, 1L),
        arguments("INTEGER", "twelve", REFUSED),
        arguments("REAL", -0.0, 0.0),
        arguments("INTEGER", new BigDecimal("1.5"), REFUSED),
        arguments("INTEGER", BigInteger.TWO.pow(63), REFUSED),
        arguments("INTEGER", Instant.EPOCH, REFUSED),
        arguments("REAL", Double.NaN, "NaN"),
        arguments("REAL", Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY),
        arguments("REAL", new BigDecimal("0.1"), 0.1),
        arguments("BOOLEAN", true, 1L),
        arguments("TEXT", 0.1 + 0.2, "0.30000000000000004"),
        arguments("TEXT", precise, precise.toString()),
        arguments("TEXT", "half \uD83D", REFUSED),
        arguments("VARCHAR(2)", "007", "007"),
        arguments("NUMERIC", new BigDecimal("12.34"), 12.34),
        arguments("NUMERIC", precise, REFUSED),
        arguments("NUMERIC", new BigDecimal("1234567890123456800.0"), 1234567890123456800L),
        arguments("DECIMAL(18, 2)", new BigDecimal("12.3400"), 12.34),
        arguments("DECIMAL(18, 2)", new BigDecimal("12.3456"), REFUSED),
        arguments("DECIMAL(18, 2)", new BigDecimal("9999999999999999.99"), REFUSED),
        arguments("STRING", "007", REFUSED),
        arguments("DATETIME", Instant.ofEpochMilli(1_700_000_000_123L), "2023-11-14T22:13:20.123Z"),
        arguments("DATETIME", LocalDate.of(2026, 1, 2).atStartOfDay(), "2026-01-02T00:00:00"),
        arguments(
            "JSON",
            Map.of(1L, Arrays.asList(precise, null, Double.NaN)),
            "{\"1\":[" + precise + ",null,\"NaN\"]}"),
        arguments("BLOB", new byte[0], new byte[0]),
        arguments("", "1.0", "1.0"),
        arguments("", new BigDecimal("10.0"), 10.0),
        arguments("", precise, precise.toString()),
        arguments("", BigInteger.TWO.pow(63), "9223372036854775808"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aValueIsStoredExactlyOrRefused(String type, Object value, Object expected)
      throws SQLException {
    WeirException failure;
    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (v " + type + ")")) {
      failure = sink.deliver(List.of(Row.of("v", value))).get(0);
    } catch (WeirException e) {
      failure = e;
    }

    if (failure == null) {
      assertThat(database.column("v")).containsExactly(expected);
    } else {
      assertThat(failure.code()).isEqualTo(expected);
      assertThat(failure.field(ErrorField.FIELD)).isEqualTo("v");
    }
  }

  @Test
  void aStrictTableKeepsTextInAnyAndRejectsNanInReal() throws SQLException {
    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (v ANY, r REAL) STRICT")) {
      assertThat(sink.deliver(List.of(Row.of("v", "007"), Row.of("r", Double.NaN))))
          .containsOnlyKeys(1);
    }

    assertThat(database.column("v")).containsExactly("007");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "TEXT", "NUMERIC"})
  void noDecimalIsEverChanged(String type) throws SQLException {
    checkStored(
        type,
        () ->
            new BigDecimal(
                BigInteger.valueOf(random.nextLong() >> random.nextInt(64)),
                random.nextInt(-6, 20)),
        (sent, stored) -> assertThat(new BigDecimal(stored.toString())).isEqualByComparingTo(sent));
  }

  @Test
  void noTextIsEverTurnedIntoANumber() throws SQLException {
    String alphabet = "0019..eE+- \t\013x\0";
    checkStored(
        "STRING",
        () -> {
          StringBuilder text = new StringBuilder();
          random
              .ints(random.nextInt(6), 0, alphabet.length())
              .forEach(i -> text.append(alphabet.charAt(i)));
          return text.toString();
        },
        (sent, stored) -> assertThat(stored).isEqualTo(sent));
  }

  /** Checks each of many values that the sink accepts, which must be most of them. */
  private <T> void checkStored(String type, Supplier<T> values, BiConsumer<T, Object> check)
      throws SQLException {
    List<T> sent = Stream.generate(values).limit(10_000).toList();
    try (DrivenSink<Row> sink = database.openAfter("CREATE TABLE t (n, v " + type + ")")) {
      List<Row> rows = new ArrayList<>();
      sent.forEach(value -> rows.add(Row.of("n", (long) rows.size(), "v", value)));
      int rejected = sink.deliver(rows).size();

      assertThat(database.rows()).hasSize(sent.size() - rejected).hasSizeGreaterThan(rejected);
    }
    for (Row row : database.rows()) {
      check.accept(sent.get(Math.toIntExact((Long) row.get("n"))), row.get("v"));
    }
  }
}
