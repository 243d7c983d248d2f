package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.jdbc.client.Queries;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.SinkContract;
import dev.weir.testservers.PostgresServer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class PostgresSinkIT extends SinkContract {
  record Line(String item) {}

  record Order(
      long orderId,
      int count,
      String note,
      BigDecimal amount,
      BigInteger serial,
      double weight,
      LocalDate day,
      Instant placedAt,
      byte[] seal,
      List<String> tags,
      List<Line> lines) {}

  private final PostgresTable table = PostgresTable.on(PostgresServer.shared());

  @Override
  protected Sink emptySink() {
    table.execute(
        """
        CREATE TABLE t (id bigint NOT NULL CHECK (id <> -1), text text NOT NULL, note text,
                        ratio float8, flag boolean, amount numeric(18, 2), at timestamptz)
        """);
    return new JdbcSink(table.settings().build());
  }

  @Override
  protected List<Row> stored() throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (Connection connection = table.server().connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + table.name())) {
      while (result.next()) {
        Row row = Row.of("at", result.getObject("at", OffsetDateTime.class).toInstant());
        for (String name : List.of("id", "text", "note", "ratio", "flag", "amount")) {
          row = row.with(name, result.getObject(name));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  @Override
  protected Sink emptyErrorDestination() {
    return new JdbcSink(table.settings().createTable(true).key("id").build());
  }

  @Override
  protected List<Row> storedErrors() {
    return table.select("concat_ws('~', id, original, coalesce(current, 'null'))").stream()
        .map(line -> line.split("~", -1))
        .map(cells -> Row.of("id", cells[0], "original", cells[1], "current", cells[2]))
        .toList();
  }

  @Override
  protected boolean rejects() {
    return true;
  }

  /** The contract's texts include a zero character, which PostgreSQL cannot hold. */
  @Test
  void storedKeysAreFoundAsTheUpsertComparesThem() {
    String statements =
        """
        CREATE TABLE t (amount numeric(9, 2), name char(4), at timestamptz, seal bytea);
        CREATE UNIQUE INDEX ON t (amount, name COLLATE "C", at, seal);
        INSERT INTO t VALUES (1.50, 'ab', '2024-01-31 13:00+01', '\\x01')
        """;
    Row stored =
        Row.of("amount", new BigDecimal("1.5"), "name", "ab")
            .with("at", Instant.parse("2024-01-31T12:00:00Z"))
            .with("seal", new byte[] {1});
    List<Row> rows =
        List.of(stored.with("name", "a'"), stored, stored.with("seal", new byte[] {2}));

    try (DrivenSink<Row> sink = table.openAfter(statements, "amount", "name", "at", "seal")) {
      assertThat(sink.mayOverwrite(rows)).containsExactly(1);
      table.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY");
      assertThat(sink.mayOverwrite(rows)).containsExactly(0, 1, 2);
    }
  }

  @Test
  @Override
  @Tag("exact-values")
  protected void awkwardTextStaysText(@TempDir Path state) {
    List<String> texts =
        List.of(
            "",
            " padded ",
            "007",
            "NULL",
            "\\N",
            "\\.",
            "\n\\.\n",
            "'); DROP TABLE t; --",
            "\"?\" {a} \\",
            "one\ntwo\r\n\tthree",
            "é 日本語 😀",
            "\uFEFF\u2028\b\177",
            "long ".repeat(30_000),
            "\\".repeat(300_000));
    List<Row> rows = new ArrayList<>(List.of(Row.of("v", "zero\0byte")));
    texts.forEach(text -> rows.add(Row.of("v", text)));
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (n serial, v text)")) {
      Map<Integer, WeirException> rejected = sink.deliver(rows);

      assertThat(rejected).containsOnlyKeys(0);
      assertThat(rejected.get(0)).hasMessageContainingAll("record.value.invalid", "U+0000");
    }
    assertThat(table.server().query("SELECT v FROM " + table.name() + " ORDER BY n"))
        .isEqualTo(texts);
  }

  @Test
  void anAbsentFieldGetsTheDefaultAndANullStaysNull() {
    try (DrivenSink<Row> sink =
        table.openAfter(
            """
            CREATE DOMAIN three AS int DEFAULT 3;
            CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, n int GENERATED BY DEFAULT AS IDENTITY,
              a text DEFAULT 'x', b int NOT NULL DEFAULT 5, c int GENERATED ALWAYS AS (b + 1) STORED, d three)
            """)) {
      assertThat(
              sink.deliver(
                  List.of(
                      Row.of(), Row.of(), Row.of("a", null, "b", 1L), Row.of("n", 9L, "d", null))))
          .isEmpty();
      for (String generated : List.of("id", "c")) {
        assertThatThrownBy(() -> sink.add(Row.of(generated, 1L)))
            .hasMessageStartingWith("record.field.unknown");
      }
    }
    assertThat(table.select("*"))
        .containsExactly("1|1|x|5|6|3", "2|2|x|5|6|3", "3|3|null|1|2|3", "4|9|x|5|6|null");
  }

  @Test
  void rowsWithDifferentFieldsShareACopyWhereNoDefaultIsAtStake() {
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (a int, b int)")) {
      assertThat(sink.deliver(List.of(Row.of("a", 1L), Row.of("b", 2L), Row.of()))).isEmpty();
    }
    assertThat(table.select("a, b, cmin")).containsExactly("1|null|0", "null|2|0", "null|null|0");
  }

  @Test
  void versionsOfAKeyAndTheirReplayEndAtTheLast() {
    Row key = Row.of("shop", "a", "order_id", 1L);
    List<Row> versions =
        List.of(
            key.with("version", 1L),
            key.with("note", "kept").with("version", 2L),
            key.with("version", 4L),
            key.with("order_id", 2L).with("version", 1L),
            key.with("version", 3L),
            key);
    try (DrivenSink<Row> sink =
        table.openAfter(
            "CREATE TABLE t (shop text, order_id int, version int, note text DEFAULT 'none', UNIQUE (order_id, shop))",
            "shop",
            "orderId")) {
      assertThat(sink.deliver(versions)).isEmpty();
      assertThat(sink.deliver(versions)).isEmpty();
    }
    assertThat(table.select("*")).containsExactlyInAnyOrder("a|1|3|kept", "a|2|1|none");
  }

  @Test
  @Tag("one-bad-row")
  void aRejectedLastVersionLeavesTheOneBefore() {
    try (DrivenSink<Row> sink =
        table.openAfter("CREATE TABLE t (id int PRIMARY KEY, v int CHECK (v < 3))", "id")) {
      assertThat(
              sink.deliver(LongStream.of(1, 2, 3).mapToObj(v -> Row.of("id", 1L, "v", v)).toList()))
          .containsOnlyKeys(2);
    }
    assertThat(table.select("*")).containsExactly("1|2");
  }

  @Test
  @Tag("one-bad-row")
  void eachKeyEndsAtItsLastGoodVersionAlsoWhereTheServerFailsOnlyAtTheEnd() {
    List<Row> rows = LongStream.range(0, 60).mapToObj(v -> Row.of("id", v % 3, "v", v)).toList();
    try (DrivenSink<Row> sink =
        table.openAfter(
            """
            CREATE TABLE known (v int PRIMARY KEY); INSERT INTO known SELECT generate_series(0, 57);
            CREATE TABLE t (id int PRIMARY KEY, v int REFERENCES known)
            """,
            "id")) {
      assertThat(sink.deliver(rows)).containsOnlyKeys(58, 59);
    }
    assertThat(table.select("*")).containsExactlyInAnyOrder("0|57", "1|55", "2|56");
  }

  @Test
  void aKeyThatIsNotUniqueIsRefusedAtStart() {
    assertThatThrownBy(
            () -> table.openAfter("CREATE TABLE t (id int PRIMARY KEY, other int)", "other"))
        .hasMessageContainingAll("core.configuration.invalid", "unique index");
  }

  @ParameterizedTest
  @Tag("one-bad-row")
  @ValueSource(
      strings = {
        "CREATE TABLE t (id int); CREATE UNIQUE INDEX ON t ((id % 9)); INSERT INTO t VALUES (9)",
        "CREATE TABLE t (id int, n int GENERATED ALWAYS AS (id % 9) STORED UNIQUE INITIALLY DEFERRED); INSERT INTO t VALUES (9)",
        "CREATE TABLE t (id int) PARTITION BY RANGE (id); CREATE TABLE p PARTITION OF t FOR VALUES FROM (1) TO (9)",
        "CREATE TABLE base (id int); CREATE VIEW t AS SELECT * FROM base WHERE id > 0 WITH CHECK OPTION",
        """
        CREATE TABLE t (id int);
        CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql
          AS 'BEGIN IF new.id = 0 THEN RAISE ''no''; END IF; RETURN new; END';
        CREATE TRIGGER f BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION f()
        """
      })
  void howeverAConstraintFailsOnlyItsRowIsLost(String schema) {
    try (DrivenSink<Row> sink = table.openAfter(schema)) {
      assertThat(
              sink.deliver(LongStream.of(1, 0, 2, 0, 3).mapToObj(id -> Row.of("id", id)).toList()))
          .containsOnlyKeys(1, 3)
          .allSatisfy((_, failure) -> assertThat(failure.code()).isEqualTo("record.sink.rejected"));
    }
    assertThat(table.select("id")).containsOnlyOnce("1", "2", "3");
  }

  @ParameterizedTest
  @Tag("outage-is-not-bad-data")
  @ValueSource(strings = {"PRIMARY KEY", "UNIQUE INITIALLY DEFERRED"})
  void rowsThatAreReadAgainAreNoErrorsUnlessTheyDiffer(String unique) {
    Row rest = Row.of("doc", "{ }", "tags", List.of("a b"), "at", Instant.EPOCH, "place", "(1,2)");
    List<Row> rows =
        LongStream.range(0, 300)
            .mapToObj(id -> rest.with("id", id).with("name", id % 2 == 0 ? "" : null))
            .toList();
    try (DrivenSink<Row> sink =
        table.openAfter(
            "CREATE TABLE t (id int %s, name text, doc json, tags text[], at timestamptz, place point, n serial)"
                .formatted(unique))) {
      assertThat(sink.deliver(rows.subList(0, 250))).isEmpty();

      assertThat(sink.write(sink.seal(rows))).isEqualTo(WriteResult.WRITTEN);
      assertThat(sink.deliver(rows)).isEmpty();
      assertThat(sink.deliver(List.of(rows.get(0), rows.get(1).with("name", ""), rows.get(2))))
          .containsOnlyKeys(1);
      assertThat(sink.deliver(List.of(rows.get(0), rows.get(1).with("place", "nowhere"))))
          .containsOnlyKeys(1);
    }
    assertThat(table.select("count(*), count(name)")).containsExactly("300|150");
  }

  @Test
  @Tag("at-least-once")
  void anEqualRowThatNoUniqueIndexCoversIsNoCopy() {
    List<Row> rows = List.of(Row.of("id", 1L, "v", "a"), Row.of("id", null, "v", "a"));
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (id int UNIQUE, v text)")) {
      assertThat(sink.deliver(rows)).isEmpty();
      assertThat(sink.deliver(rows)).isEmpty();
    }
    assertThat(table.select("count(*), count(id)")).containsExactly("3|1");
  }

  @Test
  @Tag("exact-values")
  void aRecordMakesATableThatHoldsItExactly() {
    Order order =
        new Order(
            7,
            2,
            "01234",
            new BigDecimal("12.30"),
            BigInteger.TEN.pow(20),
            Double.NaN,
            LocalDate.of(2026, 1, 2),
            Instant.ofEpochSecond(1_700_000_000, 1_000),
            new byte[] {0, -1},
            List.of("a b"),
            List.of(new Line("é")));
    for (int run = 0; run < 2; run++) {
      try (DrivenSink<Order> sink =
          table.open(table.settings().createTable(true).key("order_id"), Order.class)) {
        assertThat(sink.deliver(List.of(order))).isEmpty();
      }
    }

    assertThat(columnTypes())
        .containsExactly(
            "bigint",
            "integer",
            "text",
            "numeric",
            "numeric",
            "double precision",
            "date",
            "timestamp with time zone",
            "bytea",
            "text[]",
            "jsonb");
    assertThat(table.select("*"))
        .containsExactly(
            "7|2|01234|12.30|100000000000000000000|NaN|2026-01-02|2023-11-14 22:13:20.000001+00|\\x00ff|{\"a b\"}|[{\"item\": \"é\"}]");
  }

  @Test
  void newFieldsBecomeColumnsAndNamesAreNeverSql() {
    String name = "My \"t\"; --.x";
    JdbcSettings.Builder settings =
        table.settings().table(table.schema() + "." + name).createTable(true).key("select");
    try (DrivenSink<Row> sink = table.open(settings, Row.class)) {
      assertThat(
              sink.deliver(
                  List.of(
                      Row.of("select", 1L),
                      Row.of("select", 1L, "a\"); DROP TABLE x; --", true, "? %s", List.of(1L)),
                      Row.of("select", 2L, "xmin", 1L),
                      Row.of("select", 3L, "x".repeat(64), 1L))))
          .containsOnlyKeys(2, 3);
      assertThat(sink.deliver(List.of(Row.of("select", 1L, "place", 0.5)))).isEmpty();
    }
    assertThat(table.server().query("SELECT * FROM " + table.schema() + "." + Queries.quote(name)))
        .containsExactly("1|true|[1]|0.5");
  }

  @Test
  void aCheckMakesNoTableAndNoColumn() {
    Type.Struct header =
        Type.Struct.of(Field.of("id", Type.INT32), Field.of("v", Type.DATE).orNull());
    JdbcSettings.Builder settings = table.settings().createTable(true).key("id");

    assertThat(Contexts.describe(settings, header, true))
        .isEqualTo(Contexts.keyAndOptional(Type.INT32, Type.DATE));
    table.execute("CREATE TABLE t (id int PRIMARY KEY)");
    assertThat(Contexts.describe(settings, header, true))
        .isEqualTo(Contexts.keyAndOptional(Type.INT32, Type.DATE));
    assertThat(columnTypes()).containsExactly("integer");

    Contexts.describe(settings, header, false);
    assertThat(columnTypes()).containsExactly("integer", "date");
  }

  @Test
  void aCheckFindsThatTheSchemaIsMissing() {
    Type.Struct header = Type.Struct.of(Field.of("id", Type.INT32));
    JdbcSettings.Builder settings = table.settings().createTable(true);

    assertThatThrownBy(() -> Contexts.describe(settings.table("nowhere.t"), header, true))
        .hasMessageStartingWith("route.topic.not_found");
    assertThat(Contexts.describe(settings.table("unqualified"), header, true).fields())
        .containsExactly(new Field("id", Type.INT32, true, true));
  }

  @Test
  void aTableOfNoColumnsGrows() {
    table.execute("CREATE TABLE t ()");
    try (DrivenSink<Line> sink = table.open(table.settings().createTable(true), Line.class)) {
      assertThat(sink.deliver(List.of(new Line("a")))).isEmpty();
    }
    assertThat(table.select("item")).containsExactly("a");
  }

  private List<String> columnTypes() {
    return table
        .server()
        .query(
            "SELECT format_type(atttypid, atttypmod) FROM pg_attribute WHERE attnum > 0 AND attrelid = '%s'::regclass ORDER BY attnum"
                .formatted(table.name()));
  }
}
