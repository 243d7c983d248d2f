package dev.weir.acceptance.campaign;

import dev.weir.acceptance.ConsumerGroup;
import dev.weir.acceptance.Order;
import dev.weir.acceptance.OrderFeed;
import dev.weir.acceptance.OrderTopic;
import dev.weir.testservers.ClickHouseServer;
import dev.weir.testservers.KafkaServer;
import dev.weir.testservers.Ports;
import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;

/**
 * The servers and the topic under load. It also owns the proxies, disks and processes that the
 * workloads start.
 */
final class Environment {
  static final String TOPIC = "orders";

  /**
   * One for each process that reads from Kafka. The broker needs a listener for each before it
   * starts.
   */
  private static final int KAFKA_PROXIES = 3;

  final KafkaServer kafka;
  final ClickHouseServer clickHouse;
  final PostgresServer postgres;
  private final Resources resources;
  private final Path directory;
  private final int diskMebibytes;
  private final Deque<Proxy> kafkaProxies = new ArrayDeque<>();
  private final OrderFeed feed;

  Environment(Resources resources, Path directory, int diskMebibytes) throws IOException {
    this.resources = resources;
    this.directory = directory;
    this.diskMebibytes = diskMebibytes;
    KafkaServer.Builder broker = KafkaServer.builder();
    for (int i = 0; i < KAFKA_PROXIES; i++) {
      Proxy proxy = proxy(Ports.free());
      broker.behindProxy(proxy.serverPort(), proxy.port());
      kafkaProxies.add(proxy);
    }
    kafka = resources.add(broker.start());
    clickHouse = resources.add(ClickHouseServer.start());
    postgres = resources.add(PostgresServer.start());
    feed = resources.add(new OrderFeed(resources.add(new OrderTopic(kafka, TOPIC))::store));
  }

  /** The section of a pipeline file that reads the topic. */
  static String topicSource(Proxy kafka, String group) {
    return """
    source:
      kafka:
        brokers: "%s"
        topics: %s
        group: %s
        broker_timeout: 5s
        properties: { session.timeout.ms: 3000 }
    format: json
    """
        .formatted(kafka.address(), TOPIC, group);
  }

  /** The connection settings for PostgreSQL, as the entries of a YAML flow mapping. */
  static String postgresSettings(Proxy postgres) {
    return "url: \"jdbc:postgresql://%s/postgres\", user: %s, password: %s, connect_timeout: 5s, request_timeout: 5s"
        .formatted(postgres.address(), PostgresServer.USER, PostgresServer.PASSWORD);
  }

  Proxy kafkaProxy() {
    return kafkaProxies.remove();
  }

  Proxy proxy(int serverPort) throws IOException {
    return resources.add(new Proxy(serverPort));
  }

  Disk disk(String name) throws IOException {
    return resources.add(new Disk(folder(name), diskMebibytes));
  }

  Path folder(String name) {
    return directory.resolve(name);
  }

  WeirProcess start(String name, String pipeline, Path dataDirectory) throws IOException {
    return resources.add(
        new WeirProcess(directory.resolve(name + ".yaml"), pipeline, dataDirectory));
  }

  /** Ends the topic's feed, waits until the group has committed it all, and returns the orders. */
  List<Order> awaitEndOfTopic(String group) {
    List<Order> sent = feed.finish();
    try (Admin admin = kafka.admin()) {
      new ConsumerGroup(admin, group).awaitCommitted(sent.size());
    }
    return sent;
  }
}
