package dev.weir.kafka;

import dev.weir.api.source.SourceContext;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/** The properties of the Kafka clients: our defaults, then the user's, then those that we fix. */
final class ClientProperties {
  /** Fetches larger than this are hardly more efficient. */
  private static final long MAX_FETCH_BYTES = 8 << 20;

  private static final long MIN_FETCH_BYTES = 128 << 10;

  /** Up to this many partitions to a worker, the size of a fetch depends on the budget alone. */
  private static final int FEW_PARTITIONS = 8;

  private ClientProperties() {}

  /**
   * The fetch size. Large fetches are cheaper, because each fetch ends with a partial record batch
   * that the next one repeats. But a paused partition can retain two responses, the current one and
   * the one in flight, and the responses of all partitions must fit in the worker's budget.
   */
  static int fetchBytes(SourceContext context, int partitions) {
    int perWorker = Math.max(FEW_PARTITIONS, Math.ceilDiv(partitions, context.workers()));
    long response =
        Math.clamp(context.workerBudgetBytes() / perWorker / 2, MIN_FETCH_BYTES, MAX_FETCH_BYTES);
    // Room for the response's own fields, which would otherwise spill into another heap region.
    return (int) (response - response / 64);
  }

  static Map<String, Object> forConsumer(KafkaSourceSettings settings, int fetchBytes, int worker) {
    Map<String, Object> properties = forAnyClient(settings);
    // With equal limits, each response of a backlog holds one partition, and need not be copied.
    properties.putIfAbsent("fetch.max.bytes", fetchBytes);
    properties.putIfAbsent("max.partition.fetch.bytes", fetchBytes);
    properties.putIfAbsent("max.poll.records", BatchSplitter.POLL_RECORDS);
    // The operating system sizes the socket's buffer to the connection.
    properties.putIfAbsent("receive.buffer.bytes", -1);
    properties.putIfAbsent("isolation.level", "read_committed");
    properties.putIfAbsent("metadata.max.age.ms", 30_000);
    properties.putIfAbsent("default.api.timeout.ms", (int) settings.brokerTimeout().toMillis());
    properties.putIfAbsent("group.protocol", "classic");
    if (String.valueOf(properties.get("group.protocol")).strip().equalsIgnoreCase("classic")) {
      addClassicDefaults(properties);
    }
    properties.computeIfPresent("group.instance.id", (_, id) -> id + "-" + worker);
    properties.put("group.id", settings.group());
    properties.putAll(PropertyRules.CONSUMER.fixed);
    return properties;
  }

  static Map<String, Object> forProducer(KafkaSinkSettings settings) {
    Map<String, Object> properties = forAnyClient(settings);
    // The client gives up in time for the engine to show the outage, and to do the retrying.
    int timeoutMillis = (int) settings.brokerTimeout().toMillis();
    properties.putIfAbsent("max.block.ms", timeoutMillis);
    properties.putIfAbsent("delivery.timeout.ms", timeoutMillis);
    properties.putIfAbsent("request.timeout.ms", timeoutMillis / 2);
    // With one request in flight, its size decides the throughput.
    properties.putIfAbsent("batch.size", 256 << 10);
    properties.putAll(PropertyRules.PRODUCER.fixed);
    return properties;
  }

  /** For a consumer without a group, which reads back what a sink has written. */
  static Map<String, Object> forReadingBack(KafkaSinkSettings settings) {
    Map<String, Object> properties = forAnyClient(settings);
    properties.remove("interceptor.classes");
    properties.putAll(PropertyRules.CONSUMER.fixed);
    properties.put("auto.offset.reset", "earliest");
    properties.put("default.api.timeout.ms", (int) settings.brokerTimeout().toMillis());
    properties.put("metadata.max.age.ms", 30_000);
    properties.put("max.poll.records", 16_384);
    // A fetch that waits at the end of a partition holds up the one after a seek.
    properties.put("fetch.max.wait.ms", 5);
    return properties;
  }

  /** For a member of a {@link GroupLock}. Only the classic protocol lets a client assign. */
  static Map<String, Object> forLock(KafkaSinkSettings settings, String group) {
    Map<String, Object> properties = forReadingBack(settings);
    properties.put("group.id", group);
    properties.remove("group.instance.id");
    properties.put("group.protocol", "classic");
    properties.put("partition.assignment.strategy", LockAssignor.class.getName());
    properties.put("session.timeout.ms", (int) GroupLock.SESSION.toMillis());
    addClassicDefaults(properties);
    return properties;
  }

  /** Creates a client, and gives a failure a code and a message that quotes no property. */
  static <T> T create(Supplier<T> client) {
    try {
      return client.get();
    } catch (KafkaException e) {
      throw KafkaErrors.refusedProperties(e);
    }
  }

  static KafkaConsumer<byte[], byte[]> newConsumer(Map<String, Object> properties) {
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    return create(() -> new KafkaConsumer<>(properties, bytes, bytes));
  }

  static Admin newAdmin(KafkaClientSettings settings) {
    Map<String, Object> properties = forAnyClient(settings);
    // Short enough that a probe can try another broker after a frozen one.
    int timeoutMillis = (int) settings.brokerTimeout().toMillis();
    properties.put("request.timeout.ms", timeoutMillis / 3);
    properties.put("default.api.timeout.ms", timeoutMillis - timeoutMillis / 4);
    return create(() -> Admin.create(properties));
  }

  private static Map<String, Object> forAnyClient(KafkaClientSettings settings) {
    Map<String, Object> properties = new HashMap<>();
    properties.put("metric.reporters", "");
    properties.put("enable.metrics.push", false);
    // Otherwise a name that does not resolve, as in an outage, fails as a bad property does.
    properties.put("bootstrap.resolve.timeout.ms", settings.brokerTimeout().toMillis() / 2);
    settings.properties().forEach((name, value) -> properties.put(name, value.reveal()));
    properties.put("bootstrap.servers", settings.brokers());
    if (settings.tls() != null) {
      TlsEngineFactory.addTo(properties, settings.tls());
    }
    return properties;
  }

  /** Under the consumer protocol these belong to the broker, and the client refuses them. */
  private static void addClassicDefaults(Map<String, Object> properties) {
    // Every revocation drains the sink, so only the partitions that move should be revoked.
    properties.putIfAbsent(
        "partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
    // After a crash, nothing is read until the dead member's session has ended.
    properties.putIfAbsent("session.timeout.ms", 15_000);
    int session = Integer.parseInt(String.valueOf(properties.get("session.timeout.ms")).strip());
    properties.putIfAbsent("heartbeat.interval.ms", Math.min(1_000, session / 3));
  }
}
