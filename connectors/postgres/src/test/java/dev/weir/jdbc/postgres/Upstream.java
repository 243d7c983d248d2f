package dev.weir.jdbc.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.weir.api.Secret;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Change;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.binding.Binder;
import dev.weir.binding.Shape;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.PostgresServer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;

/** A schema, slot and publication of one test's own, and runs of the source against them. */
final class Upstream implements AutoCloseable {
  private static final AtomicInteger COUNT = new AtomicInteger();

  final String name = "upstream_" + COUNT.incrementAndGet();
  final PostgresServer server;
  final Path state;

  Upstream(PostgresServer server, Path state) {
    this.server = server;
    this.state = state;
    server.query("CREATE SCHEMA " + name);
  }

  List<String> sql(String statements) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      List<String> lines = new ArrayList<>();
      if (statement.execute(statements)) {
        for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
          lines.add(rows.getString(1));
        }
      }
      return lines;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  Connection connect() throws SQLException {
    Connection connection = server.connect();
    connection.setSchema(name);
    return connection;
  }

  String slot(String column) {
    return sql("SELECT " + column + " FROM pg_replication_slots WHERE slot_name = '" + name + "'")
        .stream()
        .findFirst()
        .orElse(null);
  }

  /** Of a finite source. */
  PostgresSourceSettings.Builder settings(String... tables) {
    return PostgresSourceSettings.builder()
        .url(server.url() + "?currentSchema=" + name)
        .user(PostgresServer.USER)
        .password(Secret.of(PostgresServer.PASSWORD))
        .tables(tables)
        .slot(name)
        .untilEnd();
  }

  DrivenReader open(PostgresSourceSettings.Builder settings) {
    return open(settings, new TestContext(state));
  }

  DrivenReader open(PostgresSourceSettings.Builder settings, TestContext context) {
    return new DrivenReader(new PostgresSource(settings.build()).connect(context), 0);
  }

  /** A whole run that commits all. */
  List<Payload> deliver(PostgresSourceSettings.Builder settings) {
    try (DrivenReader reader = open(settings)) {
      return payloadsOf(reader.deliverToEnd());
    }
  }

  List<String> run(PostgresSourceSettings.Builder settings) {
    return deliver(settings).stream().map(Upstream::describe).toList();
  }

  List<String> run(String... tables) {
    return run(settings(tables));
  }

  WeirException refusal(PostgresSourceSettings.Builder settings) {
    return catchThrowableOfType(WeirException.class, () -> deliver(settings));
  }

  /** Runs the statements with which a refusal's remedy ends. */
  void follow(WeirException refusal) {
    String remedy = refusal.field(ErrorField.REMEDY);
    sql(remedy.substring(remedy.indexOf("ALTER ")));
  }

  static List<Payload> payloadsOf(List<PolledBatch> batches) {
    return batches.stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
  }

  /** Like {@code update t {id=1, n=2}}, with the key in place of a row that there is not. */
  static String describe(Payload payload) {
    Change change = payload.change();
    if (payload.isSuperseded()) {
      return "superseded " + change.table() + " " + change.key();
    }
    boolean hasOldRow = change.operation() == Change.Operation.DELETE && change.key().isEmpty();
    Row fields = change.operation().hasRow() || hasOldRow ? rowOf(payload) : change.key();
    return change.operation() + " " + change.table() + " " + fields;
  }

  static Row rowOf(Payload payload) {
    ByteBuffer value = payload.value();
    CellCursor cells = new CellCursor();
    cells.begin(value.array(), value.arrayOffset(), value.arrayOffset() + value.limit());
    TableColumns columns = (TableColumns) payload.preamble();
    assertThat(columns.struct()).isEqualTo(Binder.rowType(columns.schema().root()));
    return Binder.decoder(columns.schema().root(), Shape.of(Row.class)).decode(cells);
  }

  void awaitIdleSlot() {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofMinutes(1))
        .until(() -> !"t".equals(slot("active")));
  }

  void dropSlot() {
    awaitIdleSlot();
    var _ = slot("pg_drop_replication_slot(slot_name)");
  }

  @Override
  public void close() {
    dropSlot();
    sql("DROP PUBLICATION IF EXISTS " + name + "; DROP SCHEMA " + name + " CASCADE");
  }
}
