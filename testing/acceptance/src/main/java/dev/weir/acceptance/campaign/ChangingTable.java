package dev.weir.acceptance.campaign;

import static java.util.stream.Collectors.joining;

import dev.weir.acceptance.Order;
import dev.weir.acceptance.OrderFeed;
import dev.weir.acceptance.Waits;
import dev.weir.testservers.PostgresServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL table for a {@link Feed} to fill. Each order that is inserted also updates an
 * earlier one, and every third deletes a still earlier one.
 */
final class ChangingTable {
  static final String NAME = "shipments";

  private static final int UPDATE_LAG = 2 * OrderFeed.ORDERS_AT_ONCE;
  private static final int DELETE_LAG = 3 * UPDATE_LAG;

  private final PostgresServer server;
  private @Nullable Connection connection;

  /** A change that the table has seen. */
  record Change(String operation, Order order) {
    /** Its operation and values, joined by {@code |}. A delete has only the id. */
    String line() {
      return operation + "|" + (isDelete() ? order.id() + "|||" : row());
    }

    String row() {
      return order.row() + "|" + (operation.equals("insert") ? 0 : 1);
    }

    boolean isDelete() {
      return operation.equals("delete");
    }
  }

  ChangingTable(PostgresServer server) {
    this.server = server;
    server.query(
        "CREATE TABLE shipments (id bigint PRIMARY KEY, amount bigint, note text, revision int)");
  }

  /** The changes that storing these orders has made. */
  static List<Change> changesOf(List<Order> sent) {
    return sent.stream().flatMap(ChangingTable::changesOf).toList();
  }

  void store(List<Order> orders) {
    String values =
        orders.stream()
            .map(order -> "(%s, %s, '%s', 0)".formatted(order.id(), order.amount(), order.note()))
            .collect(joining(","));
    // It does nothing the second time, so it can be repeated when its reply is lost.
    String write =
        """
      WITH inserted AS (INSERT INTO shipments VALUES %s ON CONFLICT DO NOTHING RETURNING id),
        updated AS (UPDATE shipments SET revision = 1
          WHERE id = ANY (ARRAY(SELECT id - %d FROM inserted)))
      DELETE FROM shipments WHERE id = ANY (ARRAY(SELECT id - %d FROM inserted WHERE id %% 3 = 0))
      """
            .formatted(values, UPDATE_LAG, DELETE_LAG);
    Waits.await("PostgreSQL to take orders").until(() -> tryWrite(write));
  }

  private boolean tryWrite(String sql) {
    try {
      connection = connection == null || connection.isClosed() ? server.connect() : connection;
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      }
      return true;
    } catch (SQLException _) {
      return false;
    }
  }

  private static Stream<Change> changesOf(Order order) {
    List<Change> changes = new ArrayList<>(List.of(new Change("insert", order)));
    if (order.id() >= UPDATE_LAG) {
      changes.add(new Change("update", new Order(order.id() - UPDATE_LAG)));
    }
    if (order.id() >= DELETE_LAG && order.id() % 3 == 0) {
      changes.add(new Change("delete", new Order(order.id() - DELETE_LAG)));
    }
    return changes.stream();
  }
}
