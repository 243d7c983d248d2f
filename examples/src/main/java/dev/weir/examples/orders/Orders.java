package dev.weir.examples.orders;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.Sink;
import dev.weir.api.type.Row;
import dev.weir.file.FileSource;
import dev.weir.jdbc.JdbcSettings;
import dev.weir.jdbc.JdbcSink;
import dev.weir.json.Json;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;

/**
 * Two ways to load orders: as a Java record, and as open structs with whatever fields they have.
 */
public final class Orders {
  record Order(long id, String customer, BigDecimal amount, Instant placedAt) {}

  private Orders() {}

  /** Checks and cleans the orders, and upserts them into the table {@code orders}. */
  public static Pipeline<?> typed(Path input, String jdbcUrl) {
    return Pipeline.named("orders")
        .from(FileSource.of(input), Json.lines(Order.class))
        .chain(
            (orders, _) ->
                orders
                    .filter(order -> !order.customer().equals("test"))
                    .tryMap(Orders::validate, ErrorPolicy.TO_ERROR)
                    .named("validate"))
        .to(table(jdbcUrl, "orders"), Order.class);
  }

  /** Copies every field into the table {@code raw_orders}, which gains columns as they appear. */
  public static Pipeline<?> open(Path input, String jdbcUrl) {
    return Pipeline.named("raw-orders")
        .from(FileSource.of(input), Json.lines(Row.class))
        .chain((orders, context) -> orders.map(order -> order.with("line", context.meta().line())))
        .to(table(jdbcUrl, "raw_orders"), Row.class);
  }

  private static Order validate(Order order) {
    if (order.amount().signum() <= 0) {
      throw Errors.CHECK_FAILED.because("the amount must be positive");
    }
    return new Order(order.id(), order.customer().strip(), order.amount(), order.placedAt());
  }

  private static Sink table(String jdbcUrl, String name) {
    return new JdbcSink(
        JdbcSettings.builder().url(jdbcUrl).table(name).createTable(true).key("id").build());
  }
}
