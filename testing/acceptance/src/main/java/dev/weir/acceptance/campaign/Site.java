package dev.weir.acceptance.campaign;

import dev.weir.acceptance.Feed;
import dev.weir.acceptance.Group;
import dev.weir.acceptance.Order;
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

/** The servers, the topic that is being filled, and the owner of all that the trials start. */
final class Site {
  static final String TOPIC = "orders";

  /** A broker must know at its start of each proxy, and every process that reads it has one. */
  private static final int KAFKA_PROXIES = 3;

  final KafkaServer kafka;
  final ClickHouseServer clickHouse;
  final PostgresServer postgres;
  private final Resources resources;
  private final Path directory;
  private final int diskMebibytes;
  private final Deque<Proxy> kafkaProxies = new ArrayDeque<>();
  private final Feed feed;

  Site(Resources resources, Path directory, int diskMebibytes) throws IOException {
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
    feed = resources.add(new Feed(resources.add(new OrderTopic(kafka, TOPIC))::store));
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

  /** The settings that reach PostgreSQL, for the inside of a flow map. */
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

  Victim start(String name, String pipeline, Path dataDirectory) throws IOException {
    return resources.add(new Victim(directory.resolve(name + ".yaml"), pipeline, dataDirectory));
  }

  /** Ends the topic's feed, waits until the group has committed it all, and returns the orders. */
  List<Order> awaitEndOfTopic(String group) {
    List<Order> sent = feed.finish();
    try (Admin admin = kafka.admin()) {
      new Group(admin, group).awaitCommitted(sent.size());
    }
    return sent;
  }
}
