package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Payload;
import dev.weir.testkit.TestContext;
import java.util.List;
import org.junit.jupiter.api.Test;

final class CurrentRowReaderIT extends OnSharedServer {
  @Test
  void oldChangeGivesTheKeysPresentRowOrItsDelete() {
    upstream.sql("CREATE TABLE t (n int, a text, b date, PRIMARY KEY (a, b))");
    upstream.sql("CREATE TABLE log (n int); ALTER TABLE log REPLICA IDENTITY FULL");
    upstream.run("t", "log");
    upstream.sql(
        """
        TRUNCATE t; INSERT INTO log VALUES (7);
        INSERT INTO t VALUES (1, 'it''s', '2024-01-01'), (1, 'gone', '2024-01-02');
        DELETE FROM t WHERE a <> 'gone'
        """);
    List<Payload> failed = upstream.deliver(upstream.settings("t", "log"));

    upstream.sql("DELETE FROM t; INSERT INTO t VALUES (2, 'it''s', '2024-01-01')");

    PostgresSource source = new PostgresSource(upstream.settings("t", "log").build());
    try (var rows = source.openCurrentRows(new TestContext(upstream.state))) {
      assertThat(rows.current(failed.getFirst())).isNull();
      assertThat(failed.stream().skip(1).map(rows::current).map(Upstream::describe))
          .containsExactly(
              "insert log {n=7}",
              "insert t {n=2, a=it's, b=2024-01-01}",
              "delete t {a=gone, b=2024-01-02}",
              "insert t {n=2, a=it's, b=2024-01-01}");
    }
  }
}
