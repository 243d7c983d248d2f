package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Source;
import dev.weir.testkit.SourceContract;
import dev.weir.testservers.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The payloads are the inserts of one transaction, so most commits fall inside it. */
final class PostgresSourceContractIT extends SourceContract {
  private Upstream upstream;

  @BeforeEach
  void makeSchema(@TempDir Path state) {
    upstream = new Upstream(PostgresServer.shared(), state);
  }

  @AfterEach
  void dropSchema() {
    upstream.close();
  }

  @Override
  protected Source sourceOf(List<String> payloads) throws SQLException {
    upstream.sql("CREATE TABLE t (line text); ALTER TABLE t REPLICA IDENTITY FULL");
    assertThat(upstream.run("t")).isEmpty();
    try (Connection connection = upstream.connect();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO t SELECT unnest(?::text[])")) {
      insert.setObject(1, payloads.toArray(String[]::new));
      insert.execute();
    }
    return new PostgresSource(upstream.settings("t").snapshot(false).build());
  }
}
