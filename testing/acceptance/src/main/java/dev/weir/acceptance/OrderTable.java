package dev.weir.acceptance;

import dev.weir.testservers.ClickHouseServer;
import java.util.List;

/**
 * A ClickHouse table of orders. It drops an insert that repeats a deduplication token, and keeps
 * every other duplicate.
 */
public record OrderTable(ClickHouseServer server, String name) {
  public static OrderTable create(ClickHouseServer server, String name) {
    server.query(
        """
        CREATE TABLE %s (id Int64, amount Int64, note String, %s)
        ENGINE = MergeTree ORDER BY id SETTINGS non_replicated_deduplication_window = 1000
        """
            .formatted(name, Order.CONSTRAINT));
    return new OrderTable(server, name);
  }

  public Reconciliation compareWith(List<Order> sent) {
    String rows = server.query("SELECT id, amount, note FROM " + name).replace('\t', '|');
    return Reconciliation.of("Kafka to ClickHouse", Order.tableRows(sent), rows.lines().toList());
  }
}
