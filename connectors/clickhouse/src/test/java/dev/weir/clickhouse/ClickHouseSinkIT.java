package dev.weir.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.testkit.SinkContract;
import dev.weir.testservers.ClickHouseServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;

final class ClickHouseSinkIT extends SinkContract {
  private TestTable table;

  @Override
  protected Sink emptySink() {
    table =
        TestTable.create(
            """
            id Int64, text String, note LowCardinality(Nullable(String)), ratio Float64, flag Bool,
            amount Decimal(18, 2), at DateTime64(6, 'UTC'), CONSTRAINT known CHECK id != -1
            """);
    return ClickHouseSink.of(table.server().url(), table.name());
  }

  @Override
  protected List<Row> stored() {
    return table.select("id, hex(text), hex(note), ratio, flag, amount, at").stream()
        .map(line -> line.split("\t"))
        .map(
            cells ->
                Row.of(
                    "id", cells[0],
                    "text", unhex(cells[1]),
                    "note", cells[2].equals("\\N") ? null : unhex(cells[2]),
                    "ratio", cells[3],
                    "flag", cells[4],
                    "amount", cells[5],
                    "at", cells[6] + "Z"))
        .toList();
  }

  /** The table that the manual gives. */
  @Override
  protected Sink emptyErrorDestination() throws IOException {
    String manual = Files.readString(Path.of("../../docs/errors.md"));
    int start = manual.indexOf("CREATE TABLE order_errors");
    table = new TestTable(ClickHouseServer.shared(), "order_errors");
    table.query("DROP TABLE IF EXISTS $t SYNC");
    table.query(manual.substring(start, manual.indexOf("```", start)));
    return ClickHouseSink.of(table.server().url(), table.name());
  }

  @Override
  protected List<Row> storedErrors() {
    return table.select("id, original, ifNull(current, 'null')").stream()
        .map(line -> line.split("\t"))
        .map(cells -> Row.of("id", cells[0], "original", cells[1], "current", cells[2]))
        .toList();
  }

  @Override
  protected boolean deduplicates() {
    return true;
  }

  @Override
  protected boolean rejects() {
    return true;
  }

  private static String unhex(String hex) {
    return new String(HexFormat.of().parseHex(hex), UTF_8);
  }
}
