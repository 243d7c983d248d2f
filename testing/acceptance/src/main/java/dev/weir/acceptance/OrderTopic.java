package dev.weir.acceptance;

import dev.weir.testservers.KafkaServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** A new topic, for a {@link OrderFeed} to fill. */
public final class OrderTopic implements AutoCloseable {
  private static final int PARTITIONS = 6;

  private final String name;
  private final Producer<String, String> producer;

  public OrderTopic(KafkaServer kafka, String name) {
    this.name = name;
    kafka.createTopic(name, PARTITIONS);
    // The producer is idempotent, so its resends through an outage add no message.
    Map<String, Object> properties =
        Map.of(
            "bootstrap.servers", kafka.brokers(),
            "delivery.timeout.ms", Integer.MAX_VALUE,
            "max.block.ms", Integer.MAX_VALUE);
    producer = new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  /** Spreads the orders over all partitions, and waits until the broker has them. */
  public void store(List<Order> orders) {
    orders.stream().map(this::send).toList().forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }

  private CompletableFuture<Boolean> send(Order order) {
    CompletableFuture<Boolean> stored = new CompletableFuture<>();
    var _ =
        producer.send(
            new ProducerRecord<>(name, (int) (order.id() % PARTITIONS), null, order.message()),
            (_, failure) -> {
              var _ =
                  failure == null ? stored.complete(true) : stored.completeExceptionally(failure);
            });
    return stored;
  }
}
