package dev.weir.benchmarks.connect;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.cli.ConnectStandalone;
import org.apache.kafka.connect.runtime.Connect;
import org.apache.kafka.connect.runtime.Herder;
import org.apache.kafka.connect.runtime.TaskStatus;
import org.apache.kafka.connect.runtime.rest.entities.ConnectorInfo;
import org.apache.kafka.connect.util.FutureCallback;

/** Drains a topic with a standalone worker and one task, at least once. */
public final class ConnectJob {
  private static final String PLUGIN = "dev.weir.benchmarks.loop.plugin.";
  private static final String BYTES = "org.apache.kafka.connect.converters.ByteArrayConverter";
  private static final Duration LOOK_EVERY = Duration.ofMillis(100);

  private ConnectJob() {}

  /** Takes the shape, the brokers, the topic, the registry, ClickHouse and the table. */
  public static void main(String[] arguments) throws ExecutionException, InterruptedException {
    long messages = countMessages(arguments[1], arguments[2]);
    Connect<?> connect = new ConnectStandalone().startConnect(workerSettings(arguments[1]));
    try {
      // The connector's name is also its consumer group's.
      String name = UUID.randomUUID().toString();
      var created = new FutureCallback<Herder.Created<ConnectorInfo>>();
      connect.herder().putConnectorConfig(name, connectorSettings(name, arguments), false, created);
      created.get();
      while (delivered(connect.herder(), name) < messages) {
        Thread.sleep(LOOK_EVERY);
      }
    } finally {
      connect.stop(); // The task flushes, and the worker commits.
    }
  }

  private static Map<String, String> workerSettings(String brokers) {
    return Map.ofEntries(
        entry("bootstrap.servers", brokers),
        entry("listeners", "http://127.0.0.1:0"),
        // The default also scans every class, which takes seconds.
        entry("plugin.discovery", "service_load"),
        entry("key.converter", BYTES),
        entry("value.converter", BYTES),
        entry("offset.storage.file.filename", "source-offsets"),
        entry("offset.flush.interval.ms", "5000"),
        entry("task.shutdown.graceful.timeout.ms", "300000"),
        entry("consumer.enable.metrics.push", "false"),
        // The worker decodes a whole poll before the task sees it. 10 and 2,000 both cost more.
        entry("consumer.max.poll.records", "100"),
        entry("consumer.max.partition.fetch.bytes", Integer.toString(2 << 20)),
        entry("consumer.receive.buffer.bytes", "-1"));
  }

  private static Map<String, String> connectorSettings(String name, String[] arguments) {
    String job = String.join(" ", arguments);
    return Map.ofEntries(
        entry("name", name),
        entry("topics", arguments[2]),
        entry("tasks.max", "1"),
        entry("connector.class", PLUGIN + "ClickHouseConnector"),
        entry("job", job),
        entry("value.converter", PLUGIN + "AvroConverter"),
        entry("value.converter.job", job));
  }

  /** The messages that the task has taken. Throws if it has failed. */
  private static double delivered(Herder herder, String connector) {
    for (TaskStatus task : herder.statusBackingStore().getAll(connector)) {
      if (task.state() == TaskStatus.State.FAILED) {
        throw new IllegalStateException(task.trace());
      }
    }
    return herder.connectMetrics().metrics().metrics().values().stream()
        .filter(metric -> metric.metricName().name().equals("sink-record-send-total"))
        .mapToDouble(metric -> (Double) metric.metricValue())
        .sum();
  }

  private static long countMessages(String brokers, String topic)
      throws ExecutionException, InterruptedException {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", brokers))) {
      TopicDescription description =
          requireNonNull(admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
      Map<TopicPartition, OffsetSpec> ends =
          description.partitions().stream()
              .map(partition -> new TopicPartition(topic, partition.partition()))
              .collect(toMap(partition -> partition, _ -> OffsetSpec.latest()));
      return admin.listOffsets(ends).all().get().values().stream()
          .mapToLong(end -> end.offset())
          .sum();
    }
  }
}
