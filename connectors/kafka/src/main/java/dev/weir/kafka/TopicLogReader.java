package dev.weir.kafka;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.toolkit.store.RowLog;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Reads a topic without a consumer group. After a failure, the next call reconnects. */
final class TopicLogReader implements RowLog.Reader {
  private static final Duration POLL = Duration.ofMillis(50);

  /** How many earlier messages to fetch with a wanted one, since users also page backwards. */
  private static final int PREFETCH_BEFORE = 64;

  private final TopicLog log;
  private final KafkaSinkSettings settings;
  private final Map<Integer, Visited> visited = new HashMap<>();
  private final Map<MessageId, ConsumerRecord<byte[], byte[]>> fetched = new HashMap<>();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  /** The offsets of a partition that have been visited. */
  private record Visited(long first, long next) {}

  private record MessageId(int partition, long offset) {}

  TopicLogReader(TopicLog log) {
    this.log = log;
    this.settings = log.sink().settings();
  }

  @Override
  public boolean readNew(RowLog.Visitor visitor) {
    return call(() -> visitNew(visitor));
  }

  private boolean visitNew(RowLog.Visitor visitor) {
    List<TopicPartition> partitions = partitions();
    Map<TopicPartition, Long> starts = client().beginningOffsets(partitions);
    Map<TopicPartition, Long> ends = client().endOffsets(partitions);
    for (Map.Entry<Integer, Visited> seen : visited.entrySet()) {
      TopicPartition id = new TopicPartition(settings.topic(), seen.getKey());
      if (starts.getOrDefault(id, Long.MAX_VALUE) > seen.getValue().first
          || ends.getOrDefault(id, 0L) < seen.getValue().next) {
        return false; // Retention has removed a visited message, or the topic has been made anew.
      }
    }
    for (TopicPartition id : partitions) {
      Visited seen = visited.get(id.partition());
      long from = seen == null ? requireNonNull(starts.get(id)) : seen.next;
      fetch(id, from, requireNonNull(ends.get(id)), all -> all.forEach(one -> visit(one, visitor)));
    }
    return true;
  }

  @Override
  public void rewind() {
    visited.clear();
    fetched.clear();
  }

  @Override
  public @Nullable Row read(int segment, long position) {
    MessageId id = new MessageId(segment, position);
    if (!fetched.containsKey(id)) {
      Visited seen = visited.get(segment);
      long from = seen == null ? position : Math.max(seen.first, position - PREFETCH_BEFORE);
      TopicPartition partition = new TopicPartition(settings.topic(), segment);
      call(
          () -> {
            fetch(partition, from, position + 1, this::keep);
            return true;
          });
    }
    ConsumerRecord<byte[], byte[]> message = fetched.get(id);
    return message == null ? null : log.rowOf().apply(message);
  }

  @Override
  public String describe(int segment, long position) {
    return settings.topic() + "/" + segment + "@" + position;
  }

  @Override
  public void close() {
    if (consumer != null) {
      ClientVersion.close(consumer, Duration.ZERO);
      consumer = null;
    }
  }

  private List<TopicPartition> partitions() {
    List<TopicPartition> partitions =
        client().partitionsFor(settings.topic()).stream()
            .map(each -> new TopicPartition(each.topic(), each.partition()))
            .sorted(Comparator.comparingInt(TopicPartition::partition))
            .toList();
    if (partitions.isEmpty() && log.mustExist()) {
      throw Errors.NOT_FOUND
          .because("the error topic is missing")
          .with(ErrorField.RESOURCE, settings.topic());
    }
    return partitions;
  }

  private void visit(ConsumerRecord<byte[], byte[]> message, RowLog.Visitor visitor) {
    byte[] json = log.jsonOf().apply(message);
    try {
      if (json != null) {
        visitor.visit(message.partition(), message.offset(), ByteBuffer.wrap(json));
      }
    } catch (WeirException e) {
      throw e.with(ErrorField.LANE, message.topic() + "/" + message.partition())
          .with(ErrorField.OFFSET, message.offset());
    }
    Visited one = new Visited(message.offset(), message.offset() + 1);
    visited.merge(message.partition(), one, (old, _) -> new Visited(old.first, one.next));
  }

  private void keep(List<ConsumerRecord<byte[], byte[]>> messages) {
    fetched.clear();
    messages.forEach(
        message -> fetched.put(new MessageId(message.partition(), message.offset()), message));
  }

  private void fetch(
      TopicPartition partition,
      long from,
      long until,
      Consumer<List<ConsumerRecord<byte[], byte[]>>> handler) {
    KafkaConsumer<byte[], byte[]> client = client();
    client.assign(List.of(partition));
    client.seek(partition, from);
    long lastFetchNanos = System.nanoTime();
    while (client.position(partition) < until) {
      List<ConsumerRecord<byte[], byte[]>> messages = client.poll(POLL).records(partition);
      if (!messages.isEmpty()) {
        handler.accept(messages);
        lastFetchNanos = System.nanoTime();
      } else if (System.nanoTime() - lastFetchNanos > settings.brokerTimeout().toNanos()) {
        throw new TimeoutException("The broker gives no messages");
      }
    }
  }

  private boolean call(BooleanSupplier request) {
    // An interrupt asks a replay to stop gracefully, but would make the client throw.
    boolean interrupted = Thread.interrupted();
    try {
      return request.getAsBoolean();
    } catch (KafkaException e) {
      interrupted |= Thread.interrupted();
      close();
      throw KafkaErrors.ofTopic(e, settings);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private KafkaConsumer<byte[], byte[]> client() {
    if (consumer == null) {
      consumer = ClientProperties.newConsumer(ClientProperties.forReadingBack(settings));
    }
    return consumer;
  }
}
