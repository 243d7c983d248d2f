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
import java.util.function.Consumer;
import java.util.function.Function;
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
  private final Map<Integer, Long> firstVisited = new HashMap<>();
  private final Map<Integer, Long> nextOffsets = new HashMap<>();
  private final Map<MessageId, ConsumerRecord<byte[], byte[]>> fetched = new HashMap<>();
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  private record MessageId(int partition, long offset) {}

  TopicLogReader(TopicLog log) {
    this.log = log;
    this.settings = log.sink().settings();
  }

  @Override
  public boolean readNew(RowLog.Visitor visitor) {
    return call(
        client -> {
          List<TopicPartition> partitions = partitions(client);
          Map<TopicPartition, Long> starts = client.beginningOffsets(partitions);
          Map<TopicPartition, Long> ends = client.endOffsets(partitions);
          if (hasLostAny(starts, ends)) {
            return false;
          }
          for (TopicPartition partition : partitions) {
            long start =
                nextOffsets.getOrDefault(
                    partition.partition(), requireNonNull(starts.get(partition)));
            fetch(
                client,
                partition,
                start,
                requireNonNull(ends.get(partition)),
                messages -> messages.forEach(message -> visit(message, visitor)));
          }
          return true;
        });
  }

  @Override
  public void rewind() {
    firstVisited.clear();
    nextOffsets.clear();
    fetched.clear();
  }

  @Override
  public @Nullable Row read(int segment, long position) {
    MessageId id = new MessageId(segment, position);
    if (!fetched.containsKey(id)) {
      long from =
          Math.max(firstVisited.getOrDefault(segment, position), position - PREFETCH_BEFORE);
      TopicPartition partition = new TopicPartition(settings.topic(), segment);
      call(
          client -> {
            fetch(client, partition, from, position + 1, this::keep);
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

  private List<TopicPartition> partitions(KafkaConsumer<byte[], byte[]> client) {
    List<TopicPartition> partitions =
        client.partitionsFor(settings.topic()).stream()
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

  /** Whether retention has removed a visited message, or the topic has been made anew. */
  private boolean hasLostAny(Map<TopicPartition, Long> starts, Map<TopicPartition, Long> ends) {
    return firstVisited.entrySet().stream()
        .anyMatch(
            first -> {
              TopicPartition partition = new TopicPartition(settings.topic(), first.getKey());
              return starts.getOrDefault(partition, Long.MAX_VALUE) > first.getValue()
                  || ends.getOrDefault(partition, 0L)
                      < nextOffsets.getOrDefault(first.getKey(), 0L);
            });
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
    firstVisited.putIfAbsent(message.partition(), message.offset());
    nextOffsets.put(message.partition(), message.offset() + 1);
  }

  private void keep(List<ConsumerRecord<byte[], byte[]>> messages) {
    fetched.clear();
    messages.forEach(
        message -> fetched.put(new MessageId(message.partition(), message.offset()), message));
  }

  private void fetch(
      KafkaConsumer<byte[], byte[]> client,
      TopicPartition partition,
      long from,
      long until,
      Consumer<List<ConsumerRecord<byte[], byte[]>>> handler) {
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

  private <T> T call(Function<KafkaConsumer<byte[], byte[]>, T> request) {
    // An interrupt asks a replay to stop gracefully, but would make the client throw.
    boolean interrupted = Thread.interrupted();
    try {
      return request.apply(connected());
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

  private KafkaConsumer<byte[], byte[]> connected() {
    if (consumer == null) {
      consumer = ClientProperties.newConsumer(ClientProperties.forReadingBack(settings));
    }
    return consumer;
  }
}
