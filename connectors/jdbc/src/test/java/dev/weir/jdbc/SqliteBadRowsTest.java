package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Row;
import dev.weir.testkit.DrivenSink;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("one-bad-row")
final class SqliteBadRowsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CHECK (b <> 'bad')                                                           | CHECK",
        "FOREIGN KEY (a, b) REFERENCES known                                          | FOREIGNKEY",
        "FOREIGN KEY (a, b) REFERENCES known DEFERRABLE INITIALLY DEFERRED            | FOREIGNKEY",
        "FOREIGN KEY (b, a) REFERENCES known (name, n) DEFERRABLE INITIALLY DEFERRED  | FOREIGNKEY"
      })
  void oneWriteFindsAllBadRows(String constraint, String kind, @TempDir Path folder)
      throws SQLException {
    Database database = new Database(folder);
    database.execute(
        """
        CREATE TABLE known (name TEXT COLLATE NOCASE, n INTEGER, PRIMARY KEY (n, name));
        INSERT INTO known VALUES ('good', 1);
        CREATE TABLE t (id INTEGER PRIMARY KEY, a TEXT, b TEXT, %s)
        """
            .formatted(constraint));
    List<Row> rows =
        List.of(row(1, "GOOD"), row(2, "bad"), row(3, null), row(1, "bad"), row(4, "good"));
    var settings = database.settings().url(database.url() + "?foreign_keys=true").key("id");
    try (DrivenSink<Row> sink = database.open(settings, Row.class)) {
      for (int batch = 0; batch < 2; batch++) {
        assertThat(((WriteResult.RowsRejected) sink.write(sink.seal(rows))).rows())
            .containsOnlyKeys(1, 3)
            .allSatisfy((_, why) -> assertThat(why.field(ErrorField.SERVER_CODE)).endsWith(kind));
      }
    }
    assertThat(database.column("b")).containsExactly("GOOD", null, "good");
  }

  @Test
  void oneWriteFindsTheDeletesThatAreRefused(@TempDir Path folder) throws SQLException {
    Database database = new Database(folder);
    database.execute(
        """
        CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (0), (1), (2), (3);
        CREATE TABLE child (id REFERENCES t); INSERT INTO child VALUES (0), (2)
        """);
    var settings = database.settings().url(database.url() + "?foreign_keys=true").key("id");

    assertThat(Contexts.refusedDeletes(settings, 0, 1, 2, 3)).containsOnlyKeys(0, 2);
    assertThat(database.column("id")).containsExactly(0L, 2L);
  }

  private static Row row(long id, String name) {
    return Row.of("id", id, "a", "1", "b", name);
  }
}
