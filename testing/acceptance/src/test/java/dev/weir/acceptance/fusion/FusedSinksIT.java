package dev.weir.acceptance.fusion;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.Status;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Untidy orders leave the same rows in real tables, and the same error records, on both paths. */
final class FusedSinksIT {
  private static final int ORDERS = 1_500;
  private static final String STEPS =
      """
      format: json
      errors: { limit: none }
      steps:
        - explode: { field: lines, as: line }
        - filter: line.n % 7 != 3
        - set: { n: line.n, sku: line.sku.upperAscii() }
        - drop: line
      """;

  @TempDir Path directory;
  private final Random random = new Random(1);
  private final List<byte[]> orders =
      IntStream.range(0, ORDERS).mapToObj(id -> order(id).getBytes(UTF_8)).toList();

  @Test
  void clickHouse() throws IOException {
    ClickHouseServer server = ClickHouseServer.shared();
    server.query(
        """
        CREATE TABLE fused_lines (
          id UInt32, n UInt16, sku LowCardinality(String), note Nullable(String),
          shop LowCardinality(Nullable(String)) DEFAULT 'web', rank Nullable(Int16) DEFAULT 9,
          total Decimal(9, 2), at DateTime64(3, 'UTC')
        ) ENGINE = MergeTree ORDER BY (id, n)\
        """);

    assertSameOnBothPaths(
        "clickhouse: { url: '%s', table: fused_lines }".formatted(server.url()),
        () -> {
          String rows = server.query("SELECT * FROM fused_lines ORDER BY id, n");
          server.query("TRUNCATE fused_lines");
          return rows.lines().toList();
        });
  }

  @Test
  void postgres() throws IOException {
    PostgresServer server = PostgresServer.shared();
    server.query(
        """
        CREATE TABLE fused_lines (
          id int, n smallint, sku text, note varchar(8), shop text, rank smallint,
          total numeric(9, 2), at timestamptz)\
        """);

    assertSameOnBothPaths(
        "jdbc: { url: '%s', user: %s, password: %s, table: fused_lines }"
            .formatted(server.url(), PostgresServer.USER, PostgresServer.PASSWORD),
        () -> {
          List<String> rows = server.query("SELECT t::text FROM fused_lines t ORDER BY id, n");
          server.query("TRUNCATE fused_lines");
          return rows;
        });
  }

  private void assertSameOnBothPaths(String sink, Supplier<List<String>> takeRows)
      throws IOException {
    PipelineRun general = run(sink, "off");
    List<String> expected = takeRows.get();
    PipelineRun fused = run(sink, "eager");

    assertThat(fused.fusedPayloads()).isGreaterThan(ORDERS * 3 / 4);
    assertThat(takeRows.get()).hasSizeGreaterThan(ORDERS).isEqualTo(expected);
    assertThat(errorsOf(fused)).isNotEmpty().isEqualTo(errorsOf(general));
  }

  private PipelineRun run(String sink, String fusion) throws IOException {
    String sections = STEPS + "sink: { " + sink + " }";
    PipelineRun run =
        PipelineRun.of(
            PipelineRun.load(directory, sections, PipelineRun.sourceOf(orders), new ScriptedSink()),
            fusion);
    assertThat(run.report().status()).isEqualTo(Status.FINISHED);
    return run;
  }

  private static List<String> errorsOf(PipelineRun run) {
    return run.errors().stream()
        .map(error -> Stream.of("id", "code", "message").map(error::get).toList().toString())
        .sorted()
        .toList();
  }

  private String order(int id) {
    int lineCount = random.nextInt(100) == 0 ? 700 : random.nextInt(5);
    String lines =
        IntStream.range(0, lineCount)
            .mapToObj(n -> "{\"n\": %d, \"sku\": %s}".formatted(n, sku(lineCount)))
            .collect(joining(", "));
    return "{\"id\": %d, \"total\": %s, \"at\": \"2026-03-01T10:00:%02d.5Z\", %s%s%s\"lines\": [%s]}"
        .formatted(
            id,
            rarely("0.125", id + ".25"),
            id % 60,
            optional("shop", "\"shop " + random.nextInt(400) + '"'),
            optional("rank", rarely("40000", Integer.toString(id - 500))),
            optional("note", rarely("\"too long for eight\"", pick("\"\"", "\"größer ✓\"", "12"))),
            lines);
  }

  private String sku(int lineCount) {
    String usual = pick("\"a-1\"", "\"caf\\u00e9\"", "\"tab\\t\\\\\"", "\"a name of many words\"");
    return lineCount > 100 ? usual : rarely(pick("\"nul\\u0000\"", "null"), usual);
  }

  private String optional(String key, String value) {
    return pick("", '"' + key + "\": null, ", '"' + key + "\": " + value + ", ");
  }

  private String rarely(String odd, String usual) {
    return random.nextInt(60) == 0 ? odd : usual;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
