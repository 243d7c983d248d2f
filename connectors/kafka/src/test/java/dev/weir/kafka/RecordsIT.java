package dev.weir.kafka;

import static dev.weir.kafka.Run.deliverAll;
import static dev.weir.kafka.Run.pauseUntil;
import static dev.weir.kafka.Run.take;
import static dev.weir.kafka.TestTopic.join;
import static dev.weir.kafka.TestTopic.payloads;
import static dev.weir.kafka.TestTopic.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Meta;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.KafkaServer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is read, and what that costs in memory. */
final class RecordsIT {
  @ParameterizedTest
  @CsvSource({"none, 1", "none, 50000", "gzip, 1", "snappy, 1", "lz4, 1", "zstd, 1"})
  void keysHeadersTimestampsAndTombstonesArrive(String compression, int valueLength) {
    TestTopic topic = TestTopic.create(1);
    String value = "v".repeat(valueLength);
    long now = System.currentTimeMillis();
    var full = new ProducerRecord<>(topic.name(), 0, now, "key", value);
    full.headers().add("trace", "1".getBytes(UTF_8)).add("trace", null);
    try (var producer = topic.producer(Map.of("compression.type", compression))) {
      join(producer.send(full));
      join(producer.send(new ProducerRecord<>(topic.name(), "deleted", null)));
      join(producer.send(new ProducerRecord<>(topic.name(), "")));
    }

    List<Payload> payloads = payloads(deliverAll(topic.settings()));

    assertThat(payloads).extracting(TestTopic::text).containsExactly(value, null, "");
    assertThat(payloads)
        .extracting(Payload::key)
        .containsExactly("key".getBytes(UTF_8), "deleted".getBytes(UTF_8), null);
    Payload first = payloads.getFirst();
    assertThat(first.timestamp()).isEqualTo(Instant.ofEpochMilli(now));
    assertThat(first.headers()).extracting(Meta.Header::name).containsExactly("trace", "trace");
    assertThat(first.headers())
        .extracting(Meta.Header::value)
        .containsExactly(new byte[] {'1'}, null);
    assertThat(first.header("trace")).as("the last of its name").isNull();
    assertThat(payloads.getLast().headers()).isEmpty();
  }

  @Test
  void severalTopicsWithManyPartitionsAreRead() {
    TestTopic first = TestTopic.create(1).write(0, "a");
    TestTopic second = TestTopic.create(12).write(1, "b");

    assertThat(payloads(deliverAll(first.settings().topics(first.name(), second.name()))))
        .extracting(Payload::lane)
        .containsExactlyInAnyOrder(first.lane(0), second.lane(1));
  }

  @BothProtocols
  void patternTakesInALaterTopicFromItsStart(String protocol) {
    String prefix = UUID.randomUUID().toString();
    TestTopic first = TestTopic.create(KafkaServer.shared(), prefix + "-1", 1).write(0, "a");
    TestTopic.create(KafkaServer.shared(), prefix + "-1-other", 1).write(0, "not matched");
    var settings = first.settings(protocol).topics().pattern(prefix + "-\\d");
    try (Run run = new Run(settings.property("metadata.max.age.ms", "200"))) {
      DrivenReader reader = run.open();
      assertThat(run.topics()).containsExactly(first.name());
      assertThat(texts(take(reader, 1))).containsExactly("a");

      TestTopic.create(KafkaServer.shared(), prefix + "-2", 1).write(0, "b");

      assertThat(texts(take(reader, 1))).containsExactly("b");
    }
  }

  @Test
  void lagGrowsWhileALaneIsPausedAndEndsWithItsReader() {
    TestTopic topic = TestTopic.create(1).write(0, "a");
    Run run = new Run(topic.settings().brokerTimeout(Duration.ofSeconds(6)));
    try (run) {
      DrivenReader reader = run.open();
      take(reader, 1);
      pauseUntil(reader, () -> Objects.equals(run.lag(topic.lane(0)), 0.0));

      topic.write(0, "b", "c");

      pauseUntil(reader, () -> Objects.equals(run.lag(topic.lane(0)), 2.0));
    }
    assertThat(run.lag(topic.lane(0))).isNull();
  }

  @BothProtocols
  @Tag("bounded-memory")
  void compressedBacklogIsExpandedALittleAtATime(String protocol) {
    TestTopic topic = TestTopic.create(1);
    int count = 120;
    int size = 500_000;
    try (var producer = topic.producer(Map.of("compression.type", "zstd"))) {
      topic.send(producer, 0, Collections.nCopies(count, "0".repeat(size)));
    }
    TestContext context = new TestContext(Path.of("unused"));
    List<Long> offsets = new ArrayList<>();
    try (SliceConsumer consumer =
        SliceConsumer.create(topic.settings(protocol).build(), context, 1 << 20, 0)) {
      consumer.assign(List.of(topic.partition(0)));
      consumer.seek(topic.partition(0), 0);
      while (offsets.size() < count) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(Duration.ofSeconds(1));
        assertThat((long) records.count() * size).isLessThan(context.workerBudgetBytes() / 3);
        records.forEach(record -> offsets.add(record.offset()));
      }
    }

    assertThat(offsets).hasSize(count).isSorted().doesNotHaveDuplicates();
  }

  @Test
  @Tag("bounded-memory")
  @SuppressWarnings("ByteBufferBackingArray") // What the values pin.
  void backlogOfSmallRecordsAccountsForTheResponsesThatItRetains() {
    List<String> values = IntStream.range(0, 60_000).mapToObj("%0100d"::formatted).toList();
    TestTopic topic = TestTopic.create(1).write(0, values);

    List<PolledBatch> batches = deliverAll(topic.settings());

    assertThat(texts(batches)).isEqualTo(values);
    List<byte[]> arrays =
        payloads(batches).stream().map(payload -> payload.value().array()).distinct().toList();
    assertThat(arrays).hasSizeLessThan(batches.size());
    assertThat(batches.stream().mapToLong(PolledBatch::retainedBytes).sum())
        .isGreaterThan(arrays.stream().mapToLong(array -> array.length).sum());
  }

  @Test
  void recordLargerThanAFetchIsStillRead() {
    String large = "x".repeat(300_000);
    TestTopic topic = TestTopic.create(1).write(0, "a", large, "b");

    assertThat(texts(deliverAll(topic.settings().property("fetch.max.bytes", "1000"))))
        .containsExactly("a", large, "b");
  }
}
