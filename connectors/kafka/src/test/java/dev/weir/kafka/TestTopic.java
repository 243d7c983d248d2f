package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.source.Lane;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenSink;
import dev.weir.testservers.KafkaServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A new topic on a real broker, read by a group of the same name. */
record TestTopic(KafkaServer server, String name) {
  static TestTopic create(int partitions) {
    return create(KafkaServer.shared(), partitions);
  }

  static TestTopic create(KafkaServer server, int partitions) {
    return create(server, "topic-" + UUID.randomUUID(), partitions);
  }

  static TestTopic create(KafkaServer server, String name, int partitions) {
    server.createTopic(name, partitions);
    return new TestTopic(server, name);
  }

  KafkaSourceSettings.Builder settings() {
    return KafkaSourceSettings.builder()
        .brokers(server.brokers())
        .topics(name)
        .group(name)
        .property("fetch.max.wait.ms", "50");
  }

  KafkaSourceSettings.Builder settings(String protocol) {
    KafkaSourceSettings.Builder settings = settings().property("group.protocol", protocol);
    return protocol.equals("classic")
        ? settings.property("heartbeat.interval.ms", "100")
        : settings;
  }

  KafkaSinkSettings.Builder sinkSettings() {
    return KafkaSinkSettings.builder().brokers(server.brokers()).topic(name);
  }

  static DrivenSink<Row> openSink(KafkaSinkSettings.Builder settings) {
    KafkaSink sink = new KafkaSink(settings.build(), Json.linesWriter());
    return new DrivenSink<>(sink, Row.class, Path.of("unused"));
  }

  /** All messages, as a plain consumer reads them. */
  List<ConsumerRecord<String, String>> messages() {
    Map<String, Object> properties =
        Map.of(
            "bootstrap.servers",
            server.brokers(),
            "auto.offset.reset",
            "earliest",
            "fetch.max.wait.ms",
            10);
    StringDeserializer text = new StringDeserializer();
    try (var consumer = new KafkaConsumer<>(properties, text, text)) {
      var ids =
          consumer.partitionsFor(name).stream().map(info -> partition(info.partition())).toList();
      consumer.assign(ids);
      long count = consumer.endOffsets(ids).values().stream().mapToLong(end -> end).sum();
      List<ConsumerRecord<String, String>> messages = new ArrayList<>();
      while (messages.size() < count) {
        consumer.poll(Duration.ofMillis(100)).forEach(messages::add);
      }
      return messages;
    }
  }

  Lane lane(int partition) {
    return new Lane(name, Integer.toString(partition));
  }

  TopicPartition partition(int partition) {
    return new TopicPartition(name, partition);
  }

  KafkaProducer<String, String> producer(Map<String, Object> overrides) {
    Map<String, Object> properties = new HashMap<>(overrides);
    properties.put("bootstrap.servers", server.brokers());
    return new KafkaProducer<>(properties, new StringSerializer(), new StringSerializer());
  }

  TestTopic write(int partition, String... values) {
    return write(partition, List.of(values));
  }

  TestTopic write(int partition, List<String> values) {
    try (KafkaProducer<String, String> producer = producer(Map.of())) {
      send(producer, partition, values);
    }
    return this;
  }

  /** Returns once the broker has them all. */
  void send(KafkaProducer<String, String> producer, int partition, List<String> values) {
    var sent =
        values.stream()
            .map(value -> producer.send(new ProducerRecord<>(name, partition, null, value)))
            .toList();
    producer.flush();
    sent.forEach(TestTopic::join);
  }

  /** The group's offset, or null. */
  Long committed(int partition) {
    OffsetAndMetadata offset =
        ask(admin -> admin.listConsumerGroupOffsets(name).partitionsToOffsetAndMetadata())
            .get(partition(partition));
    return offset == null ? null : offset.offset();
  }

  <T> T ask(Function<Admin, KafkaFuture<T>> request) {
    try (Admin admin = server.admin()) {
      return join(request.apply(admin));
    }
  }

  static List<String> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(n -> prefix + n).toList();
  }

  static List<Payload> payloads(List<PolledBatch> batches) {
    return batches.stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
  }

  static List<String> texts(List<PolledBatch> batches) {
    return payloads(batches).stream().map(TestTopic::text).toList();
  }

  static String text(Payload payload) {
    return payload.value() == null ? null : UTF_8.decode(payload.value().duplicate()).toString();
  }

  static <T> T join(Future<T> future) {
    try {
      return future.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }
}
