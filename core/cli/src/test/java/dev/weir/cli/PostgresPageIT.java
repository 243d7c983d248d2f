package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.testservers.MongoServer;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page's pipeline, and the example that it points to. */
final class PostgresPageIT extends PageContract {
  private static final String SHOWN_URL = "jdbc:postgresql://localhost:5432/shop";

  private final PostgresServer server = PostgresServer.shared();

  @BeforeEach
  void makeTables() {
    server.query(
        """
        CREATE TABLE orders (id int PRIMARY KEY, status text, placed_at timestamptz DEFAULT now());
        INSERT INTO orders VALUES (1, 'new', '2026-03-01 08:00:00.000001Z'), (2, 'new', DEFAULT);
        CREATE TABLE customers (id int PRIMARY KEY, address jsonb);
        INSERT INTO customers VALUES (1, '{"city": "Oslo"}')
        """);
  }

  @AfterEach
  void dropTables() {
    server.dropReplication();
    server.query("DROP TABLE orders, customers");
  }

  @Override
  void run(DocumentedPipeline pipeline) throws Exception {
    useServer();
    workspace.weir("validate", file, "--connect").exits(0);
    assertThat(workspace.weir("preview", file).exits(0).out()).contains("new");
    assertThat(server.query("SELECT slot_name FROM pg_replication_slots")).isEmpty();
    workspace.weir("run", file).exits(0);

    server.query("DELETE FROM orders WHERE id = 1; UPDATE orders SET id = 3, status = 'paid'");
    workspace.weir("run", file).exits(0);
    assertThat(orders()).containsExactly("3 paid");

    server.query("SELECT pg_terminate_backend(active_pid, 60000) FROM pg_replication_slots");
    server.query("SELECT pg_drop_replication_slot('weir_orders'); UPDATE orders SET id = 4");
    assertThat(workspace.weir("run", file).exits(65).err()).contains("postgres.changes.lost");
    workspace.weir("run", file, "--from-start").exits(0);
    assertThat(orders()).containsExactly("3 paid", "4 paid");

    server.query("SELECT pg_terminate_backend(active_pid, 60000) FROM pg_replication_slots");
    server.query("SELECT pg_drop_replication_slot('weir_orders')");
    replace("until: end", "until: end\n    on_changes_lost: truncate");
    workspace.weir("run", file).exits(0);
    assertThat(orders()).containsExactly("4 paid");
  }

  @Test
  @Tag("mongodb")
  void exampleMirrorsBothTables(@TempDir Path directory) throws IOException {
    MongoServer mongo = MongoServer.shared();
    workspace = new Workspace(directory);
    workspace.copy(Workspace.CHECKOUT.resolve("examples/mirror"));
    file = workspace.directory.resolve("pipeline.yaml");
    useServer();
    replace("mongodb://127.0.0.1:27017", mongo.urlWithCredentials());
    replace("parse_json:", "until: end\n    parse_json:");

    replace("timestamps: millis", "request_timeout: 61s");
    assertThat(workspace.weir("run", file).exits(78).err())
        .contains("setting: timestamps", "field: placed_at", "resource: orders", "millis");
    assertThat(workspace.weir("errors", "list", file, "--json").exits(0).out()).isEmpty();

    replace("request_timeout: 61s", "timestamps: millis");
    workspace.weir("run", file).exits(0);
    assertThat(mongo.documents("mirror", "orders")).hasSize(2);
    assertThat(mongo.documents("mirror", "customers"))
        .map(customer -> customer.getDocument("address").getString("city").getValue())
        .containsExactly("Oslo");
  }

  private void useServer() throws IOException {
    workspace.environment.put("PGPASSWORD", PostgresServer.PASSWORD);
    replace(SHOWN_URL, server.url());
  }

  private List<String> orders() throws SQLException {
    return workspace.query("shop.db", "SELECT id || ' ' || status FROM orders");
  }
}
