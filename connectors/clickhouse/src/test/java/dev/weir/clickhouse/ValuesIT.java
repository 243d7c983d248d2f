package dev.weir.clickhouse;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.FieldNames;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.ClickHouseServer;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** How records meet columns. */
@Tag("exact-values")
final class ValuesIT {
  record Point(double x, String label) {}

  record Line(int quantity, String sku) {}

  record Order(long id, byte[] raw, List<byte[]> digests, Point at, List<Line> lines, Line extra) {}

  record Addresses(long id, long v4, byte[] v6, byte[] code) {}

  record Counted(long id, long at) {}

  record Varied(long id, String v) {}

  record Optionally(long id, Optional<String> note) {}

  @Test
  void whatAColumnCannotHoldIsARecordErrorThatNamesIt() {
    List<Map.Entry<String, Object>> cases =
        List.of(
            Map.entry("UInt32", -1L),
            Map.entry("UInt8", 300L),
            Map.entry("UInt256", -1L),
            Map.entry("Decimal(18, 2)", new BigDecimal("12.3456")),
            Map.entry("Decimal(3, 2)", 10L),
            Map.entry("Date", LocalDate.of(1969, 12, 31)),
            Map.entry("Date", LocalDate.of(2149, 6, 7)),
            Map.entry("Date32", LocalDate.of(2300, 1, 1)),
            Map.entry("DateTime", Instant.ofEpochSecond(-1)),
            Map.entry("DateTime", Instant.ofEpochSecond(1L << 32)),
            Map.entry("DateTime", Instant.ofEpochMilli(1)),
            Map.entry("DateTime64(3)", Instant.parse("1899-12-31T23:59:59.999Z")),
            Map.entry("DateTime64(3)", 1_700_000_000_123L),
            Map.entry("DateTime64(9)", Instant.parse("2262-04-11T23:47:16.9Z")),
            Map.entry("Enum8('a' = 1)", "b"),
            Map.entry("FixedString(2)", "aé"),
            Map.entry("String", "a\uD800"),
            Map.entry("String", "a".repeat(200) + "\uDC00"),
            Map.entry("String", "é\uD800\uD800\uDC00"),
            Map.entry("Array(LowCardinality(String))", List.of("a", "\uD800")),
            Map.entry("IPv4", "localhost"),
            Map.entry("IPv4", "010.0.0.1"),
            Map.entry("IPv4", "1.2"),
            Map.entry("IPv6", "localhost"),
            Map.entry("IPv6", "fe80::1%1"),
            Map.entry("IPv6", "1:2"),
            Map.entry("JSON", "[1]"),
            Map.entry("JSON", "{} {}"),
            Map.entry("JSON", "{\"a\": 1, \"a\": 2}"),
            Map.entry("JSON", "{\"a\":".repeat(100_000)),
            Map.entry("JSON", Row.of("a", Double.NaN)),
            Map.entry("JSON", 1L),
            Map.entry("JSON(a.n UInt8)", Row.of("a", Row.of("n", 1.5))),
            Map.entry("JSON(d Array(Decimal(9, 2)))", "{\"d\": [1.239]}"),
            Map.entry("JSON(d Decimal(9, 2))", "{\"d\": 1e999999999}"),
            Map.entry("JSON(t Date)", Row.of("t", LocalDate.of(1960, 1, 1))),
            Map.entry("JSON(t DateTime)", Row.of("t", Instant.ofEpochMilli(1))));
    TestTable table =
        TestTable.create(
            IntStream.range(0, cases.size())
                .mapToObj(i -> "c" + i + " " + cases.get(i).getKey())
                .collect(joining(", ", "id Int8, ", "")));
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      for (int i = 0; i < cases.size(); i++) {
        Row row = Row.of("id", 0L, "c" + i, cases.get(i).getValue());
        WeirException failure = catchThrowableOfType(WeirException.class, () -> sink.add(row));

        assertThat(failure).as("case %d, %s", i, cases.get(i).getKey()).isNotNull();
        assertThat(failure.descriptor()).isEqualTo(Errors.VALUE_INVALID);
        assertThat(failure.field(ErrorField.FIELD)).matches("c" + i + "(\\..+)?");
      }
      assertThat(sink.deliver(List.of(Row.of("id", 1L)))).isEmpty();
    }
    assertThat(table.select("id")).containsExactly("1");
  }

  @Test
  void recordsFillBytesTuplesNestedAndJson() {
    TestTable table =
        TestTable.create(
            """
            id Int8, raw String, digests Array(LowCardinality(String)), at Tuple(Float64, String),
            lines Nested(sku LowCardinality(String), quantity UInt8, unused Int8), extra JSON
            """);
    Line line = new Line(2, "a");
    byte[] raw = {-1, 0};
    Order order = new Order(1, raw, List.of(raw), new Point(1.5, "p"), List.of(line, line), line);
    try (DrivenSink<Order> sink = table.open(Order.class)) {
      assertThat(sink.deliver(List.of(order))).isEmpty();
    }
    assertThat(table.select("hex(raw), hex(digests[1]), at, lines.*, extra"))
        .containsExactly(
            "FF00\tFF00\t(1.5,'p')\t['a','a']\t[2,2]\t[0,0]\t{\"quantity\":2,\"sku\":\"a\"}");
  }

  @Test
  void addressesAlsoComeAsNumbersAndBytes() {
    TestTable table = TestTable.create("id Int8, v4 IPv4, v6 IPv6, code FixedString(2)");
    byte[] loopback = new byte[16];
    loopback[15] = 1;
    try (DrivenSink<Addresses> sink = table.open(Addresses.class)) {
      assertThatThrownBy(() -> sink.add(new Addresses(0, 1, loopback, new byte[3])))
          .hasMessageContainingAll("record.value.invalid", "field: code");
      sink.deliver(List.of(new Addresses(1, 0xC0000201L, loopback, new byte[] {-1, 0})));
    }
    assertThat(table.select("v4, v6, hex(code)")).containsExactly("192.0.2.1\t::1\tFF00");
  }

  @Test
  void aTypedPathReadsTextAsAColumnDoes() {
    TestTable table = TestTable.create("id Int8, j JSON(t DateTime('UTC'), d Decimal(9, 2))");

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(
          List.of(Row.of("id", 1L, "j", Row.of("t", "2026-03-01T10:00:00+0100", "d", "1.50"))));
    }

    assertThat(table.select("j.t, j.d")).containsExactly("2026-03-01 09:00:00\t1.5");
  }

  @Test
  void aShortFixedStringIsPaddedAsTheServerPadsIt() {
    TestTable table =
        TestTable.create("id Int8, f FixedString(4), a Array(LowCardinality(FixedString(3)))");
    Row row = Row.of("id", 1L, "f", "ñu", "a", List.of("", "x"));

    try (DrivenSink<Row> sink = table.open(Row.class)) {
      Block block = sink.seal(List.of(row));
      assertThat(block.row(0)).isEqualTo(row);
      sink.write(block);
    }
    table.query("INSERT INTO $t VALUES (2, 'ñu', ['', 'x'])");

    assertThat(table.select("hex(f), hex(a[1]), hex(a[2])"))
        .containsExactly("C3B17500\t000000\t780000", "C3B17500\t000000\t780000");
  }

  @Test
  void aNestedColumnThatIsNotFlattenedTakesTheSameRows() {
    TestTable table = new TestTable(ClickHouseServer.shared(), "n" + System.nanoTime());
    table.query(
        "CREATE TABLE $t (id Int8, n Nested(a Int8, b String)) ENGINE = MergeTree ORDER BY ()"
            + " SETTINGS flatten_nested = 0");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(List.of(Row.of("id", 1L, "n", List.of(Row.of("a", 1L, "b", "x")))));
    }
    assertThat(table.select("n")).containsExactly("[(1,'x')]");
  }

  @Test
  void aBareNumberForATimeIsRefusedAtStart() {
    TestTable table = TestTable.create("id Int8, at DateTime64(3)");

    assertThatThrownBy(() -> table.open(Counted.class))
        .hasMessageContainingAll("core.schema.mismatch", "field: at");
  }

  @Test
  void anUnsupportedTypeMattersOnlyIfItsColumnIsUsed() {
    TestTable table = TestTable.create("id Int8, at Int64, v Array(Variant(Int8, String))");

    assertThatThrownBy(() -> table.open(Varied.class))
        .hasMessageContainingAll("core.schema.mismatch", "field: v", "Variant(Int8, String)");
    try (DrivenSink<Counted> closed = table.open(Counted.class);
        DrivenSink<Row> open = table.open(Row.class)) {
      assertThatThrownBy(() -> open.add(Row.of("id", 0L, "v", List.of())))
          .hasMessageContainingAll("core.schema.mismatch", "field: v");
      closed.deliver(List.of(new Counted(1, 1)));
      open.deliver(List.of(Row.of("id", 2L)));
    }
    assertThat(table.select("id")).containsExactly("1", "2");
  }

  @Test
  void aFieldWithNoInsertableColumnIsAnErrorUnlessIgnored() {
    TestTable table = TestTable.create("id Int8, at Int64 MATERIALIZED 7, v String ALIAS 'a'");

    assertThatThrownBy(() -> table.open(Counted.class))
        .hasMessageContainingAll("core.schema.mismatch", "field: at");
    try (DrivenSink<Row> strict = table.open(Row.class);
        DrivenSink<Counted> lax =
            TestTable.open(table.settings().ignoreUnknownFields(true), Counted.class)) {
      assertThatThrownBy(() -> strict.add(Row.of("id", 1L, "v", "b")))
          .hasMessageContaining("record.field.unknown")
          .isInstanceOfSatisfying(
              WeirException.class,
              e ->
                  assertThat(e.explain(ErrorField.Visibility.RECORD_CONTENT)).contains("field: v"));
      lax.deliver(List.of(new Counted(1, 2)));
    }
    assertThat(table.select("id, at")).containsExactly("1\t7");
  }

  @Test
  void absentScalarsGetTheirDefaultsInOneInsert() {
    TestTable table =
        TestTable.create(
            """
            id Int8, unsent Int8 DEFAULT 5, n Int8 DEFAULT id + unsent,
            s LowCardinality(String) DEFAULT 'd', f LowCardinality(FixedString(1)) DEFAULT 'f',
            e Enum8('a' = 1, 'b' = 2) DEFAULT 'b', j JSON DEFAULT '{"a":1}',
            t Int8 EPHEMERAL 3, twice Int8 DEFAULT t * 2
            """);
    Row full = Row.of("id", 1L, "n", 0L, "s", "", "f", "x", "e", "a", "j", "{}", "t", 4L);
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      Block block = sink.seal(List.of(full, Row.of("id", 2L)));

      assertThat(block.row(1)).isEqualTo(Row.of("id", 2L));
      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(table.select("n, s, f, e, j, twice"))
        .containsExactly("0\t\tx\ta\t{}\t8", "7\td\tf\tb\t{\"a\":1}\t6");
  }

  @Test
  void absentNullablesAndArraysGetTheirDefaultsInGroups() {
    TestTable table =
        TestTable.create("id Int8, n Nullable(Int8) DEFAULT 7, a Array(Int8) DEFAULT [7]");
    List<Row> rows =
        List.of(
            Row.of("id", 1L, "n", null, "a", List.of()),
            Row.of("id", 2L),
            Row.of("id", 3L, "n", 1L),
            Row.of("id", 4L, "n", 2L, "a", List.of(2L)));
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      WriteResult.Split split = (WriteResult.Split) sink.write(sink.seal(rows));

      assertThat(split.parts()).containsExactly(new int[] {0, 3}, new int[] {1}, new int[] {2});
      assertThat(sink.deliver(rows)).isEmpty();
    }
    assertThat(table.select("n, a")).containsExactly("\\N\t[]", "7\t[7]", "1\t[7]", "2\t[2]");
  }

  @Test
  void anEmptyOptionalIsAbsent() {
    TestTable table = TestTable.create("id Int8, note String DEFAULT 'none'");
    try (DrivenSink<Optionally> sink = table.open(Optionally.class)) {
      sink.deliver(
          List.of(new Optionally(1, Optional.empty()), new Optionally(2, Optional.of(""))));
    }
    assertThat(table.select("id, note")).containsExactly("1\tnone", "2\t");
  }

  @Test
  void rowsWithNoFieldsAtAllAreStored() {
    TestTable table = TestTable.create("id Nullable(Int8) DEFAULT 7");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(List.of(Row.of(), Row.of()));
    }
    assertThat(table.select("id")).containsExactly("7", "7");
  }

  @Test
  void dictionariesOfEverySizeKeepTheirTexts() {
    TestTable table = TestTable.create("id Int32, v LowCardinality(String)");
    try (DrivenSink<Varied> sink = table.open(Varied.class)) {
      for (int distinct : List.of(255, 256, 65_535, 65_536, 3)) {
        IntStream ids = IntStream.range(0, distinct + 300).map(i -> i % distinct);
        Block block = sink.seal(ids.mapToObj(id -> new Varied(id, "v" + id)).toList());
        assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
        block.release();
      }
    }
    assertThat(table.query("SELECT count(), countIf(v != concat('v', id)) FROM $t"))
        .isEqualTo("133085\t0");
  }

  /** Two blocks of LZ4, with jumps that break the matches, and runs that make them longest. */
  @Test
  void theServerReadsColumnsThatAreCompressedAsNearWords() {
    TestTable table = TestTable.create("id Int64, at Int64");
    List<Counted> rows =
        LongStream.range(0, 10_001)
            .mapToObj(id -> new Counted(id, id % 997 < 40 ? id << 40 : (id - id / 50) * 70_001))
            .toList();
    try (DrivenSink<Counted> sink = table.open(Counted.class)) {
      NativeBlock block = (NativeBlock) sink.seal(rows);
      assertThat(block.columnsToSend())
          .flatMap(column -> column.data().allChunks().toList())
          .allMatch(chunk -> Lz4NumberCompressor.isSuitable(chunk.bytes(), 0, 64 << 10));

      assertThat(sink.write(block)).isEqualTo(WriteResult.WRITTEN);
    }
    assertThat(table.select("id, at"))
        .isEqualTo(rows.stream().map(row -> row.id() + "\t" + row.at()).toList());
  }

  @Test
  void jsonSpellsItsValuesAsOtherSinksDo() {
    TestTable table = TestTable.create("id Int32, j JSON");
    Row fields = Row.of("at", LocalDateTime.of(2026, 1, 2, 3, 4), "by", Map.of(new byte[3], 1L));
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(List.of(Row.of("id", 1L, "j", fields)));
    }
    assertThat(table.select("j.at, j.by.AAAA")).containsExactly("2026-01-02T03:04:00\t1");
  }

  @Test
  void textsWithTheSameHashCodeStayApart() {
    TestTable table = TestTable.create("id Int32, v LowCardinality(String)");
    List<Varied> rows = new ArrayList<>();
    for (int i = 0; i < 64; i++) {
      String bits = Integer.toBinaryString(32 + i % 32);
      rows.add(new Varied(i, bits.replace("0", "Aa").replace("1", "BB")));
    }
    try (DrivenSink<Varied> sink = table.open(Varied.class)) {
      sink.deliver(rows);
    }
    assertThat(table.select("v")).isEqualTo(rows.stream().map(Varied::v).toList());
    assertThat(table.query("SELECT count() FROM (SELECT v FROM $t GROUP BY v)")).isEqualTo("32");
  }

  @Test
  void namesStayNames() {
    ClickHouseServer server = ClickHouseServer.shared();
    String odd = "a`b'c\\ é&d=?;" + System.nanoTime();
    String quoted = '"' + odd.replace("\\", "\\\\") + '"';
    server.query("CREATE DATABASE " + quoted);
    server.query("CREATE TABLE %1$s.%1$s (%1$s Int8) ENGINE = Memory".formatted(quoted));
    ClickHouseSettings.Builder settings =
        ClickHouseSettings.builder().url(server.url()).database(odd).table(odd);
    try (DrivenSink<Row> sink = TestTable.open(settings, Row.class)) {
      sink.deliver(List.of(Row.of(odd, 1L)));
    }
    assertThat(server.query("SELECT * FROM %1$s.%1$s".formatted(quoted))).isEqualTo("1");
  }

  @Test
  void aThousandColumnsFit() {
    List<String> names = IntStream.range(0, 1_000).mapToObj(i -> "column_" + i).toList();
    String columns = names.stream().map(name -> name + " Int16").collect(joining(","));
    TestTable table = TestTable.create(ClickHouseServer.shared(), columns, "Memory");
    try (DrivenSink<Row> sink = table.open(Row.class)) {
      sink.deliver(
          List.of(Row.wrap(FieldNames.of(names), LongStream.range(0, 1_000).boxed().toArray())));
    }
    assertThat(table.query("SELECT column_1, column_999 FROM $t")).isEqualTo("1\t999");
  }
}
