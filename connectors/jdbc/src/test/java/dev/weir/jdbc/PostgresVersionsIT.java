package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.PostgresServer;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The oldest and the newest server that can be had, beside the one that other tests use. */
final class PostgresVersionsIT {
  @ParameterizedTest
  @ValueSource(ints = {14, 18})
  void sinkUpsertsAndSetsBadRowsAside(int version) {
    try (PostgresServer server = PostgresServer.start(version)) {
      PostgresTable table = PostgresTable.on(server);
      List<Row> rows = LongStream.range(0, 20).mapToObj(n -> Row.of("id", n % 2, "n", n)).toList();

      try (DrivenSink<Row> sink =
          table.openAfter(
              "CREATE TABLE t (id int PRIMARY KEY, n int NOT NULL CHECK (n % 10 <> 9))", "id")) {
        assertThat(sink.deliver(rows.subList(0, 4))).isEmpty();
        assertThat(sink.deliver(rows)).containsKey(19);
      }

      assertThat(server.query("SELECT n FROM " + table.name() + " ORDER BY id"))
          .containsExactly("18", "17");
    }
  }
}
