package com.example.orders;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.clickhouse.ClickHouseSink;
import dev.weir.api.report.ExitReport;
import dev.weir.json.Json;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;

/**
 * Loads the topic {@code orders} into the ClickHouse table {@code orders}.
 *
 * <pre>java -jar target/orders.jar localhost:9092 http://localhost:8123</pre>
 */
public final class Orders {
  private Orders() {}

  public static void main(String[] arguments) {
    KafkaSourceSettings topic =
        KafkaSourceSettings.builder()
            .brokers(arguments[0])
            .topics("orders")
            .group("orders-to-clickhouse")
            .untilEnd() // Without this, it runs until SIGTERM.
            .build();
    ExitReport report =
        pipeline(new KafkaSource(topic), ClickHouseSink.of(arguments[1], "orders")).run();
    System.out.println(report.counts());
    System.exit(report.exitCode());
  }

  /** It takes its source and sink, so that a test can give it others. */
  static Pipeline<Order> pipeline(Source source, Sink sink) {
    return Pipeline.named("orders")
        .from(source, Json.lines(Order.class))
        .chain(
            (orders, context) ->
                orders
                    .tryMap(Orders::validate, ErrorPolicy.TO_ERROR)
                    .named("validate")
                    .<Order>through(out -> new LatestOfEach(out, context.metrics()))
                    .named("latest"))
        .to(sink, Order.class);
  }

  private static Order validate(Order order) {
    if (order.amountCents() <= 0) {
      throw Errors.CHECK_FAILED.because("the amount must be positive");
    }
    return order;
  }
}
