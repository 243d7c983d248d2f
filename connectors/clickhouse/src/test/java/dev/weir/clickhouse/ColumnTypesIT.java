package dev.weir.clickhouse;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.DrivenSink;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Every type, against the server's own text. One wide table holds all cases, to save inserts. */
@Tag("exact-values")
final class ColumnTypesIT {
  private static final String NULL = "\\N";
  private static final BigInteger TWO = BigInteger.TWO;

  /** Two values of a type, and the server's text of each. */
  private record Case(
      String type, Object first, String firstText, Object second, String secondText) {
    static Case same(String type, Object first, Object second) {
      return new Case(type, first, first.toString(), second, second.toString());
    }
  }

  private static List<Case> scalars() {
    List<Case> cases = new ArrayList<>();
    for (int bits = 8; bits <= 256; bits *= 2) {
      for (Type.Int type : List.of(new Type.Int(bits, true), new Type.Int(bits, false))) {
        cases.add(Case.same((type.signed() ? "Int" : "UInt") + bits, type.min(), type.max()));
      }
    }
    for (int precision : List.of(9, 18, 38, 76)) {
      BigDecimal most = new BigDecimal(BigInteger.TEN.pow(precision).subtract(BigInteger.ONE), 3);
      cases.add(
          Case.same("Decimal(" + precision + ", 3)", most.negate(), new BigDecimal("-0.005")));
    }
    Collections.addAll(
        cases,
        Case.same("Int256", -1L, TWO.pow(64)),
        Case.same("UInt128", TWO.pow(63), TWO.pow(127)),
        Case.same("Bool", true, false),
        Case.same("Float32", -1.5f, 0.1f),
        new Case("Float64", Double.NaN, "nan", -0.0, "-0"),
        new Case("Decimal(18, 2)", new BigDecimal("12.3400"), "12.34", 7L, "7"),
        Case.same("String", "", "é 日本語 😀?"),
        Case.same("String", "x".repeat(127) + "?", "é".repeat(9_000)),
        Case.same("FixedString(2)", "ab", "é"),
        Case.same("UUID", UUID.fromString("00112233-4455-6677-8899-aabbccddeeff"), new UUID(-1, 1)),
        Case.same("Enum8('a, b' = -128, 'it\\'s (' = 127)", "a, b", "it's ("),
        Case.same("Enum16('' = -32768, 'tab\\b\\\\' = 32767)", "", "tab\b\\"),
        Case.same("Date", LocalDate.of(1970, 1, 1), LocalDate.of(2149, 6, 6)),
        Case.same("Date32", LocalDate.of(1900, 1, 1), LocalDate.of(2299, 12, 31)),
        moments("DateTime('UTC')", "1970-01-01 00:00:00", "2106-02-07 06:28:15"),
        moments("DateTime64(0, 'UTC')", "1900-01-01 00:00:00", "2299-12-31 23:59:59"),
        moments("DateTime64(3, 'UTC')", "1969-12-31 23:59:59.999", "2299-12-31 23:59:59.999"),
        new Case(
            "DateTime64(9, 'UTC')",
            Instant.ofEpochMilli(1_700_000_000_123L),
            "2023-11-14 22:13:20.123000000",
            Instant.parse("2262-04-11T23:47:15.999999999Z"),
            "2262-04-11 23:47:15.999999999"),
        new Case(
            "DateTime('Asia/Tokyo')",
            Instant.EPOCH,
            "1970-01-01 09:00:00",
            Instant.ofEpochSecond(1),
            "1970-01-01 09:00:01"),
        Case.same("Time", LocalTime.of(0, 0, 1), LocalTime.of(23, 59, 59)),
        Case.same("Time64(9)", LocalTime.ofNanoOfDay(1), LocalTime.MAX),
        Case.same("IPv4", "192.0.2.1", "255.255.255.254"),
        new Case("IPv6", "2001:DB8:0::1", "2001:db8::1", "192.0.2.1", "::ffff:192.0.2.1"),
        new Case(
            "JSON",
            Row.of("a", Row.of("b", 1L), "c", List.of("x\"y"), "d", "2020-01-01T00:00:00+08:00"),
            "{\"a\":{\"b\":1},\"c\":[\"x\\\"y\"],\"d\":\"2020-01-01T00:00:00+08:00\"}",
            "{ \"e\": 1.5 }",
            "{\"e\":1.5}"));
    return cases;
  }

  private static List<Case> composites() {
    Map<String, Object> pairs = new LinkedHashMap<>();
    pairs.put("z", 1L);
    pairs.put("a", null);
    return List.of(
        new Case("Array(Nullable(Float64))", asList(1.5, null), "[1.5,NULL]", List.of(), "[]"),
        new Case("Array(LowCardinality(String))", List.of(), "[]", List.of(), "[]"),
        new Case(
            "Array(Array(LowCardinality(Nullable(String))))",
            List.of(asList("a", null, ""), List.of()),
            "[['a',NULL,''],[]]",
            List.of(List.of("a")),
            "[['a']]"),
        new Case("Array(LowCardinality(UInt8))", List.of(1L, 1L), "[1,1]", List.of(2L), "[2]"),
        new Case("Array(JSON)", List.of(Row.of("a", true)), "['{\"a\":true}']", List.of(), "[]"),
        new Case(
            "Map(LowCardinality(String), Nullable(Int8))",
            pairs,
            "{'z':1,'a':NULL}",
            Map.of(),
            "{}"),
        new Case(
            "Map(UInt8, Array(String))",
            Map.of(1L, List.of("a")),
            "{1:['a']}",
            Map.of(2L, List.of()),
            "{2:[]}"),
        new Case(
            "Tuple(`x y` Int8, z LowCardinality(Nullable(String)), t Tuple(d Date))",
            Row.of("z", "a", "x y", 1L, "t", Row.of("d", "2020-01-02")),
            "(1,'a',('2020-01-02'))",
            Row.of("x y", 2L, "z", null, "t", Row.of("d", "2020-01-03")),
            "(2,NULL,('2020-01-03'))"),
        new Case(
            "Array(Tuple(String, Decimal(9, 1)))",
            List.of(Row.of("1", "a", "2", 1.5)),
            "[('a',1.5)]",
            List.of(),
            "[]"),
        new Case("Ring", List.of(Row.of("1", 1.5, "2", 2.0)), "[(1.5,2)]", List.of(), "[]"),
        new Case(
            "JSON(a.b UInt8, SKIP x)",
            Row.of("a", Row.of("b", 7L)),
            "{\"a\":{\"b\":7}}",
            "{}",
            "{\"a\":{\"b\":0}}"),
        new Case(
            "JSON(d Array(Decimal(18, 2)), m Nullable(DateTime64(3, 'UTC')), w Int128)",
            Row.of("d", List.of(new BigDecimal("1234567890123456.78")), "w", TWO.pow(64)),
            "{\"d\":[1234567890123456.78],\"m\":null,\"w\":18446744073709551616}",
            Row.of(
                "m",
                "1960-01-01T10:00:00.12+02:00",
                "w",
                1.0,
                "x",
                List.of(1L, true),
                "y",
                List.of("a", true)),
            "{\"d\":[],\"m\":\"1960-01-01 08:00:00.120\",\"w\":1,\"x\":[1,true],\"y\":[\"a\",true]}"),
        Case.same("SimpleAggregateFunction(sum, UInt64)", 1L, 2L),
        new Case("SimpleAggregateFunction(anyLast, Nullable(String))", null, NULL, "a", "a"));
  }

  @TestFactory
  Stream<DynamicTest> scalarsArriveExactly() {
    return check(scalars());
  }

  @TestFactory
  Stream<DynamicTest> scalarsArriveAsNullable() {
    return check(scalars().stream().map(scalar -> withNull("Nullable(%s)", scalar)).toList());
  }

  @TestFactory
  Stream<DynamicTest> scalarsArriveAsLowCardinality() {
    return check(
        scalars().stream()
            .filter(scalar -> scalar.type().matches("(U?Int32|String|FixedS|Date|UUID|IP)[^6]*"))
            .flatMap(
                scalar ->
                    Stream.of(
                        withNull("LowCardinality(Nullable(%s))", scalar),
                        new Case(
                            "LowCardinality(" + scalar.type() + ")",
                            scalar.first(),
                            scalar.firstText(),
                            scalar.second(),
                            scalar.secondText())))
            .toList());
  }

  @TestFactory
  Stream<DynamicTest> compositesArriveExactly() {
    return check(composites());
  }

  /**
   * Rows 1 and 2 go straight in, around rows that fail in the last column. They go in again as a
   * reversed slice, and once more from the block's plain rows. Row 3 has no field but its id, and
   * must match row 4, which the server fills by itself.
   */
  private static Stream<DynamicTest> check(List<Case> cases) {
    String columns = listed(cases, i -> "c" + i + " " + cases.get(i).type());
    TestTable table = TestTable.create("id Int8, " + columns + ", last Date");
    Row first = row(1, cases, Case::first);
    Row second = row(2, cases, Case::second);
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      for (Row row : List.of(first, second)) {
        assertThatThrownBy(() -> sink.add(first.with("last", LocalDate.MIN)))
            .hasMessageContaining("field: last");
        sink.add(row);
      }
      Block block = sink.seal(List.of(Row.of("id", 3L)));
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
      assertThat(sink.write(block.slice(new int[] {1, 0}))).isEqualTo(WriteResult.WRITTEN);
      assertThat(sink.deliver(List.of(block.row(0), block.row(1)))).isEmpty();
    }
    table.query("INSERT INTO $t (id) VALUES (4)");
    List<String[]> rows =
        table.select(listed(cases, i -> "c" + i)).stream()
            .map(line -> line.split("\t", -1))
            .toList();
    return IntStream.range(0, cases.size())
        .mapToObj(i -> test(cases.get(i), rows.stream().map(cells -> cells[i]).toList()));
  }

  private static DynamicTest test(Case expected, List<String> stored) {
    String first = expected.firstText();
    String second = expected.secondText();
    String blank = stored.getLast();
    return DynamicTest.dynamicTest(
        expected.type(),
        () ->
            assertThat(stored)
                .as(expected.type())
                .containsExactly(first, first, first, second, second, second, blank, blank));
  }

  private static String listed(List<Case> cases, IntFunction<String> item) {
    return IntStream.range(0, cases.size()).mapToObj(item).collect(joining(", "));
  }

  private static Row row(long id, List<Case> cases, Function<Case, Object> value) {
    Row row = Row.of("id", id);
    for (int i = 0; i < cases.size(); i++) {
      row = row.with("c" + i, value.apply(cases.get(i)));
    }
    return row;
  }

  private static Case withNull(String wrapper, Case scalar) {
    return new Case(
        wrapper.formatted(scalar.type()), null, NULL, scalar.second(), scalar.secondText());
  }

  private static Case moments(String type, String first, String second) {
    return new Case(type, first + "Z", first, second + "Z", second);
  }
}
