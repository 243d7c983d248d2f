package dev.weir.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField.Visibility;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Block;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.TruncatableBuilder;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The blocks that workers encode for COPY. */
@Tag("exact-values")
final class PostgresBlocksIT {
  private static final String CREATE =
      """
      CREATE TABLE t (id bigint PRIMARY KEY, flag bool, small int2, count int DEFAULT 7, real real,
        double float8, amount numeric, uuid uuid, day date, time time, local timestamp,
        at timestamptz, seal bytea, note text DEFAULT 'none', code varchar(3), data jsonb)
      """;

  private final PostgresTable table = PostgresTable.on(PostgresServer.shared());
  private final Random random = new Random(1);

  @Test
  void aBlockAndItsSlicesGiveBackTheirRows() {
    List<Row> rows = randomRows(true);
    try (DrivenSink<Row> sink = table.openAfter(CREATE)) {
      Block block = sink.seal(rows);
      int[] some = random.ints(50, 0, rows.size()).toArray();

      assertThat(block).isInstanceOf(CopyBlock.class);
      assertHasRows(block, rows);
      assertHasRows(block.slice(some), IntStream.of(some).mapToObj(rows::get).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aBlockIsStoredAndRejectedLikeItsRows(boolean upsert) throws IOException {
    List<Row> rows = randomRows(false);
    table.execute(CREATE);
    JdbcSettings.Builder settings = table.settings().key(upsert ? List.of("id") : List.of());
    WriteResult expected;
    try (RowSink.Writer writer =
        new JdbcSink(settings.build()).open(new TestContext(Path.of("unused")))) {
      expected = writer.write(rows, "token");
    }
    List<String> stored = table.select("t");
    table.execute("TRUNCATE t");

    try (DrivenSink<Row> sink = table.open(settings, Row.class)) {
      assertThat(explained(sink.write(sink.seal(rows))))
          .isNotEmpty()
          .isEqualTo(explained(expected));
    }
    assertThat(table.select("t")).isNotEmpty().isEqualTo(stored);
  }

  @Test
  void aBlockIsEncodedAgainForColumnsThatHaveChanged() {
    try (DrivenSink<Row> sink = table.openAfter("CREATE TABLE t (n int, code varchar(3))")) {
      Block block = sink.seal(List.of(Row.of("n", 1, "code", "ab"), Row.of("code", "ab ")));
      table.execute("ALTER TABLE t ALTER n TYPE bigint, ALTER code TYPE varchar(2)");

      assertThat(explained(sink.write(block))).containsOnlyKeys(1);
    }
    assertThat(table.select("n, code")).containsExactly("1|ab");
  }

  @Test
  void textsComeAsBytesAndRowsCanBeTakenBack() {
    table.execute("CREATE TABLE t (code varchar(2) NOT NULL)");
    try (SinkConnection<?> sink = Contexts.connect(table.settings(), Type.Struct.OPEN, false)) {
      Table<?> described = sink.describe();
      var builder = (TruncatableBuilder<?>) described.newBuilder(described.struct());
      var code = (Write.OfText) ((Write.Fields) builder.writer()).fields().getFirst();
      List<String> texts = List.of("", "ab", "éé", "abc", "a\0");
      for (int row = 0; row < texts.size(); row++) {
        code.write("taken back");
        builder.endRow();
        code.write("x");
        builder.truncate(row);
        byte[] framed = ("<" + texts.get(row) + ">").getBytes(UTF_8);
        code.write(framed, 1, framed.length - 2);
        builder.endRow();
      }

      assertHasRows(builder.seal(), texts.stream().map(text -> Row.of("code", text)).toList());
    }
  }

  private static void assertHasRows(Block block, List<Row> rows) {
    assertThat(block.rowCount()).isEqualTo(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      assertThat(block.row(i)).containsExactlyEntriesOf(rows.get(i));
    }
  }

  private static Map<Integer, String> explained(WriteResult result) {
    Map<Integer, String> explained = new TreeMap<>();
    Map<Integer, WeirException> rejected = ((WriteResult.RowsRejected) result).rows();
    rejected.forEach((row, cause) -> explained.put(row, cause.explain(Visibility.RECORD_CONTENT)));
    return explained;
  }

  private List<Row> randomRows(boolean beyondTheServer) {
    return LongStream.range(0, 400).mapToObj(id -> randomRow(id, beyondTheServer)).toList();
  }

  private Row randomRow(long id, boolean beyondTheServer) {
    Instant at = Instant.EPOCH.plus(random.nextLong() >> 7, ChronoUnit.MICROS);
    BigInteger digits = new BigInteger(random.nextInt(90), random);
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("flag", random.nextBoolean());
    values.put("small", (long) (short) random.nextInt());
    values.put("count", (long) random.nextInt());
    values.put("real", random.nextFloat());
    values.put("double", random.nextGaussian());
    values.put(
        "amount",
        new BigDecimal(random.nextBoolean() ? digits : digits.negate(), random.nextInt(-3, 25)));
    values.put("uuid", new UUID(random.nextLong(), random.nextLong()));
    values.put("day", beyondTheServer ? oneOf(LocalDate.MAX, LocalDate.EPOCH) : LocalDate.EPOCH);
    values.put("time", LocalTime.ofInstant(at, ZoneOffset.UTC));
    values.put("local", LocalDateTime.ofInstant(at, ZoneOffset.UTC));
    values.put("at", oneOf(at, at, at, at, Instant.MIN));
    values.put("seal", digits.toByteArray());
    values.put("note", oneOf("", "plain", "a\\\tb", "é😀", 5L, at, "\0", "\uD83D"));
    values.put("code", oneOf("a", "abc", "😀😀😀", 12L, "abc "));
    values.put("data", oneOf("{\"a\": 1}", Row.of("a", List.of(1L)), true));
    Row row = Row.of("id", id);
    boolean isComplete = random.nextBoolean();
    for (Map.Entry<String, Object> field : values.entrySet()) {
      if (isComplete || random.nextInt(5) > 0) {
        row = row.with(field.getKey(), random.nextInt(9) == 0 ? null : field.getValue());
      }
    }
    return row;
  }

  private Object oneOf(Object... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
