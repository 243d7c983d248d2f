package dev.weir.benchmarks.changes;

import static java.util.Objects.requireNonNull;

import dev.weir.Pipeline;
import dev.weir.api.Secret;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.ChangeLayout;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.jdbc.postgres.PostgresSource;
import dev.weir.jdbc.postgres.PostgresSourceSettings;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Weir with default settings, into a sink that takes every column and keeps nothing. The arguments
 * are the server's port, its user and password, the slot, a folder for state, and the rows to
 * await.
 */
public final class WeirJob implements RowSink, RowSink.Writer {
  private final Arrivals arrivals;

  record Order(
      long id,
      int quantity,
      String customer,
      String status,
      BigDecimal amount,
      boolean paid,
      Instant placedAt,
      @Nullable String note) {}

  private WeirJob(Arrivals arrivals) {
    this.arrivals = arrivals;
  }

  public static void main(String[] arguments) throws InterruptedException {
    PostgresSource source =
        new PostgresSource(
            PostgresSourceSettings.builder()
                .url("jdbc:postgresql://127.0.0.1:" + arguments[0] + "/postgres")
                .user(arguments[1])
                .password(Secret.of(arguments[2]))
                .tables("orders")
                .slot(arguments[3])
                .publication("orders")
                .build());
    Arrivals arrivals = new Arrivals(Long.parseLong(arguments[5]));
    try (var _ =
        Pipeline.named("orders")
            .from(source, source.rows(Order.class))
            .to(new WeirJob(arrivals), Order.class)
            .dataDirectory(Path.of(arguments[4]))
            .start()) {
      arrivals.await();
    }
    arrivals.print();
  }

  @Override
  public Writer open(SinkContext context) {
    return this;
  }

  @Override
  public boolean appliesChanges() {
    return true;
  }

  @Override
  public ChangeLayout changeLayout() {
    return new ChangeLayout.ByColumns(List.of("id"), ChangeLayout.DELETED, null);
  }

  @Override
  public Type.Struct columns() {
    return Type.Struct.of(
        Field.of("id", Type.INT64),
        optional("quantity", Type.INT32),
        optional("customer", Type.TEXT),
        optional("status", Type.TEXT),
        optional("amount", Type.Decimal.UNBOUNDED),
        optional("paid", Type.BOOL),
        optional("placed_at", new Type.Timestamp(6)),
        optional("note", Type.TEXT),
        optional(ChangeLayout.DELETED, Type.BOOL));
  }

  @Override
  public WriteResult write(List<Row> rows, String token) {
    for (Row row : rows) {
      long id = (Long) requireNonNull(row.get("id"));
      arrivals.add(id, row.get("quantity") instanceof Long quantity ? quantity : 0);
    }
    return WriteResult.WRITTEN;
  }

  @Override
  public Batching batching() {
    return new Batching(8_192, 8 << 20, Duration.ofMillis(10));
  }

  @Override
  public String description() {
    return "arrivals";
  }

  private static Field optional(String name, Type type) {
    return new Field(name, type, true, true);
  }
}
