package dev.weir.benchmarks.loop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** Drains a topic on one thread, committing offsets after each insert. */
final class Drain {
  /** Turns one message into rows. */
  interface Handler {
    void handle(ByteBuffer value) throws IOException;
  }

  private Drain() {}

  static void run(Job job, Function<RowBinary, Handler> handlers) throws IOException {
    // This deserializer hands out views of the fetched bytes, with no copy.
    ByteBufferDeserializer views = new ByteBufferDeserializer();
    try (var consumer = new KafkaConsumer<>(job.consumerProperties(), views, views);
        Inserter inserter = new Inserter(job)) {
      Handler handler = handlers.apply(inserter.rows());
      Map<TopicPartition, Long> unreachedEnds = ends(consumer, job.topic());
      consumer.subscribe(List.of(job.topic()));

      while (!unreachedEnds.isEmpty()) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(Duration.ofSeconds(1));
        for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records) {
          handler.handle(record.value());
        }
        records.nextOffsets().forEach((key, next) -> unreachedEnds.remove(key, next.offset()));
        if (inserter.isFull()) {
          inserter.flush();
          consumer.commitAsync();
        }
      }
      inserter.flush();
      consumer.commitSync();
    }
  }

  private static Map<TopicPartition, Long> ends(KafkaConsumer<?, ?> consumer, String topic) {
    List<TopicPartition> partitions =
        consumer.partitionsFor(topic).stream()
            .map(info -> new TopicPartition(info.topic(), info.partition()))
            .toList();
    Map<TopicPartition, Long> ends = new HashMap<>(consumer.endOffsets(partitions));
    ends.values().removeIf(end -> end == 0);
    return ends;
  }
}
