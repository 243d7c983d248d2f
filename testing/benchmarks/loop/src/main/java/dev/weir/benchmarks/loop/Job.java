package dev.weir.benchmarks.loop;

import java.io.Serializable;
import java.util.Properties;
import java.util.UUID;

/** What the harness asks a peer to do, in the order of its arguments. */
public record Job(
    String shape, String brokers, String topic, String registry, String clickHouse, String table)
    implements Serializable {

  /** Reads the command line, and lets Avro load the generated classes. */
  public static Job of(String[] arguments) {
    System.setProperty("org.apache.avro.SERIALIZABLE_PACKAGES", "dev.weir.benchmarks.loop.avro");
    return new Job(
        arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], arguments[5]);
  }

  /** Makes Avro decode with the generated classes' own code. Call it before Avro is first used. */
  public static void useGeneratedCoders() {
    System.setProperty("org.apache.avro.fastread", "false");
    System.setProperty("org.apache.avro.specific.use_custom_coders", "true");
  }

  public Transform<?, ?> transform() {
    return switch (shape) {
      case "sensors" -> new SensorTransform();
      case "page-views" -> new PageViewTransform();
      default -> throw new IllegalArgumentException("Unknown shape " + shape);
    };
  }

  /** A new group that reads from the start, with fetches sized for draining a backlog. */
  public Properties consumerProperties() {
    Properties properties = new Properties();
    properties.setProperty("bootstrap.servers", brokers);
    properties.setProperty("group.id", UUID.randomUUID().toString());
    properties.setProperty("auto.offset.reset", "earliest");
    properties.setProperty("enable.auto.commit", "false");
    properties.setProperty("enable.metrics.push", "false");
    properties.setProperty("max.poll.records", "10000");
    properties.setProperty("max.partition.fetch.bytes", Integer.toString(2 << 20));
    // Leaves the socket's buffer to the kernel, which grows it far past Kafka's 64 KiB.
    properties.setProperty("receive.buffer.bytes", "-1");
    return properties;
  }
}
