package dev.weir.cli;

import static org.awaitility.Awaitility.await;

import dev.weir.testservers.KafkaServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A topic of one partition on the shared broker, read and written with Kafka's own clients. */
record Topic(KafkaServer server, String name) {
  static Topic create(String name) {
    return create(KafkaServer.shared(), name);
  }

  static Topic create(KafkaServer server, String name) {
    server.createTopic(name, 1);
    return new Topic(server, name);
  }

  void send(String... values) {
    StringSerializer text = new StringSerializer();
    try (var producer = new KafkaProducer<>(properties(), text, text)) {
      for (String value : values) {
        var _ = producer.send(new ProducerRecord<>(name, value));
      }
    }
  }

  /** All that it holds, once that is at least so many records. */
  List<ConsumerRecord<String, String>> awaitRecords(int count) {
    StringDeserializer text = new StringDeserializer();
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (var consumer = new KafkaConsumer<>(properties(), text, text)) {
      consumer.assign(List.of(new TopicPartition(name, 0)));
      consumer.seekToBeginning(consumer.assignment());
      await()
          .pollInSameThread()
          .atMost(Duration.ofMinutes(1))
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
                return records.size() >= count;
              });
    }
    return records;
  }

  private Map<String, Object> properties() {
    return Map.of("bootstrap.servers", server.brokers());
  }
}
