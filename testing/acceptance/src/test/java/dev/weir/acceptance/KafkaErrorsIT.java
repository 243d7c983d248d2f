package dev.weir.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.source.Meta;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.kafka.KafkaSink;
import dev.weir.kafka.KafkaSinkSettings;
import dev.weir.kafka.KafkaSource;
import dev.weir.kafka.KafkaSourceSettings;
import dev.weir.replay.ErrorFilter;
import dev.weir.replay.ReplayErrors;
import dev.weir.replay.ReplayRequest;
import dev.weir.replay.StoredErrors;
import dev.weir.testkit.ScriptedSink;
import dev.weir.testservers.KafkaServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A topic as the error destination. */
final class KafkaErrorsIT {
  private static final byte[] KEY = {0, -1, 2};

  private final KafkaServer kafka = Servers.kafka();
  private final String topic = "in-" + UUID.randomUUID();
  private final String errorTopic = topic + "-errors";
  private final ScriptedSink sink = new ScriptedSink();
  private final KafkaSinkSettings.Builder destination =
      KafkaSinkSettings.builder().brokers(kafka.brokers()).topic(errorTopic);
  private volatile boolean fixed;
  private volatile Runnable beforeCheck = () -> {};

  @TempDir Path data;

  @Test
  @Tag("at-least-once")
  void originalIsKeptWithItsDetailsAndEveryMachineSeesOneList() throws Exception {
    kafka.createTopic(errorTopic, 3);
    produce("{\"id\":1}", "{\"id\":2,\"bad\":1}", "not json");
    assertThat(pipeline("a").start().await().counts().errors()).isEqualTo(2);

    ConsumerRecord<byte[], byte[]> message = messages(3, 2).getFirst();
    assertThat(message.key()).isEqualTo(KEY);
    assertThat(message.value()).asString(UTF_8).isEqualTo("{\"id\":2,\"bad\":1}");
    assertThat(headers(message))
        .containsEntry("trace", "t")
        .containsEntry("__connect.errors.topic", topic)
        .containsEntry("__connect.errors.partition", "0")
        .containsEntry("__connect.errors.offset", "1")
        .containsEntry("__connect.errors.stage", "TRANSFORMATION")
        .containsEntry("__weir.errors.code", "record.check.failed")
        .containsEntry("__weir.errors.replays", "0");

    fixed = true;
    try (StoredErrors here = pipeline("b").storedErrors();
        StoredErrors there = pipeline("c").storedErrors()) {
      assertThat(there.summary(ErrorFilter.ALL).groups()).hasSize(2);
      assertThat(here.replay(ReplayRequest.ALL).resolved()).isEqualTo(1);
      assertThat(sink.column("id")).containsExactly(1L, 2L);
      assertThat(there.list(ErrorFilter.ALL))
          .singleElement()
          .satisfies(
              left -> {
                assertThat(left.replays()).isEqualTo(1);
                assertThat(left.original().key()).isEqualTo(KEY);
                assertThat(left.headers()).extracting(Meta.Header::name).containsExactly("trace");
              });
      assertThat(there.purge(ErrorFilter.ALL)).isEqualTo(1);
      assertThat(here.count(ErrorFilter.ALL)).isZero();
    }
    ConfigResource companion =
        new ConfigResource(ConfigResource.Type.TOPIC, errorTopic + ".resolved");
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka.brokers()))) {
      assertThat(
              admin
                  .describeConfigs(List.of(companion))
                  .all()
                  .get()
                  .get(companion)
                  .get("cleanup.policy")
                  .value())
          .isEqualTo("compact");
    }
  }

  @Test
  @Tag("no-silent-drop")
  void recordsOfATopicThatWasMadeAnewAndAForeignMessageDoNotHideEachOther() throws Exception {
    kafka.createTopic(errorTopic, 1);
    produce("{\"id\":1,\"bad\":1}");
    pipeline("a").start().await();
    Map<String, Object> brokers = Map.of("bootstrap.servers", kafka.brokers());
    ByteArraySerializer bytes = new ByteArraySerializer();
    try (Admin admin = Admin.create(brokers);
        var producer = new KafkaProducer<>(brokers, bytes, bytes)) {
      producer.send(new ProducerRecord<>(errorTopic, KEY)).get();
      admin.deleteTopics(List.of(topic)).all().get();
      await().atMost(Waits.LIMIT).until(() -> !admin.listTopics().names().get().contains(topic));
    }
    produce("{\"id\":2,\"bad\":1}");
    pipeline("b").start().await();
    fixed = true;

    try (StoredErrors errors = pipeline("c").storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).delivered()).isEqualTo(2);
      assertThat(errors.damage().places()).containsExactly(errorTopic + "/0@1");
    }
    assertThat(sink.column("id")).containsExactly(1L, 2L);
  }

  @Test
  void replayLocksOutAnotherMachineUntilItEnds() throws Exception {
    kafka.createTopic(errorTopic, 2);
    produce("{\"id\":1,\"bad\":1}", "not json");
    pipeline("a").start().await();
    fixed = true;
    CompletableFuture<Boolean> underWay = new CompletableFuture<>();
    CompletableFuture<Boolean> goOn = new CompletableFuture<>();
    beforeCheck =
        () -> {
          if (underWay.complete(true)) {
            goOn.join();
          }
        };

    try (StoredErrors here = pipeline("b").storedErrors();
        StoredErrors there = pipeline("c").storedErrors()) {
      var first = CompletableFuture.supplyAsync(() -> here.replay(ReplayRequest.ALL));
      underWay.get(Waits.LIMIT.toSeconds(), SECONDS);
      Throwable second = catchThrowable(() -> there.replay(ReplayRequest.ALL));
      goOn.complete(true);

      assertThat(first.join().resolved()).isEqualTo(1);
      assertThat(sink.calls()).as("writes, which a sink without tokens would all store").hasSize(1);
      assertThat(second).hasMessageContaining("under way on another machine");
      assertThat(there.purge(ErrorFilter.ALL)).isEqualTo(1);
    }
  }

  @Test
  @Tag("at-least-once")
  void recordsThatAlmostFillTheTopicsLimitAreKeptAndReplayed() {
    kafka.createTopic(errorTopic, 1, Map.of("max.message.bytes", "1024000"));
    produce(padded(1, 999_000), padded(2, 1_023_900));
    assertThat(pipeline("a").start().await().counts().errors()).isEqualTo(2);

    assertThat(messages(1, 1).getFirst().value()).asString(UTF_8).isEqualTo(padded(1, 999_000));
    try (Stream<ErrorRecord> local = ErrorFiles.of(data.resolve("a"), "orders").read()) {
      assertThat(local).extracting(each -> each.position().offset()).containsExactly(1L);
    }
    try (StoredErrors errors = pipeline("a").storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).failedAgain()).isEqualTo(2);
      assertThat(errors.list(ErrorFilter.ALL))
          .extracting(ErrorRecord::replays)
          .containsExactly(1, 1);
      fixed = true;
      assertThat(errors.replay(ReplayRequest.ALL).resolved()).isEqualTo(2);
      assertThat(errors.count(ErrorFilter.ALL)).isZero();
    }
    assertThat(sink.column("id")).containsExactly(1L, 2L);
  }

  @Test
  void wholeRecordsAsJsonAndCurrentValuesAreReadBackToo() {
    kafka.createTopic(errorTopic, 1);
    produce("{\"id\":1,\"bad\":1}");
    pipeline("a").errorContent(ErrorContent.CURRENT).start().await();
    try (StoredErrors errors = pipeline("a").storedErrors()) {
      assertThat(errors.list(ErrorFilter.ALL))
          .extracting(ErrorRecord::current)
          .containsExactly(Row.of("id", 1L, "bad", 1L));
      errors.purge(ErrorFilter.ALL);
    }
    destination.format(Json.linesWriter());
    pipeline("b").start().await();
    assertThat(messages(1, 2).getLast().value())
        .asString(UTF_8)
        .startsWith("{\"format_version\":1");

    fixed = true;
    try (StoredErrors errors = pipeline("b").storedErrors()) {
      assertThat(errors.replay(ReplayRequest.ALL).resolved()).isEqualTo(1);
    }
    assertThat(sink.column("id")).containsExactly(1L);
  }

  @Test
  @Tag("one-bad-row")
  void rowThatIsTooLargeForItsTopicIsKeptAloneAndAKeyedTopicNeedsConsent() {
    kafka.createTopic(errorTopic, 1, Map.of("max.message.bytes", "2000"));
    // Too varied to be compressed to that size.
    String large = Json.text(Row.of("id", 2L, "v", new Random(1).longs(1_000).boxed().toList()));
    produce("{\"id\":1}", large, "{\"id\":3}");
    KafkaSinkSettings.Builder keyed = destination.key("id");
    assertThat(copyTo(keyed).start().await().counts().written()).isEqualTo(2);

    kafka.createTopic(topic + "-large", 1);
    try (StoredErrors errors = copyTo(keyed.topic(topic + "-large")).storedErrors()) {
      assertThat(errors.list(ErrorFilter.ALL))
          .singleElement()
          .satisfies(
              error -> {
                assertThat(error.code()).isEqualTo("record.sink.rejected");
                assertThat(error.original().value()).asString(UTF_8).isEqualTo(large);
              });
      assertThat(errors.replay(ReplayRequest.ALL).failure().descriptor())
          .isEqualTo(ReplayErrors.MAY_OVERWRITE);
      assertThat(errors.replay(ReplayRequest.ALL.withOverwrite(true)).written()).isEqualTo(1);
    }
    assertThat(messages(1, 2))
        .extracting(message -> new String(message.value(), UTF_8))
        .containsExactly("{\"id\":1}", "{\"id\":3}");
  }

  @Test
  void sourceThatWouldReadTheErrorTopicIsRefused() {
    destination.topic(topic);
    assertThatThrownBy(() -> pipeline("a").start())
        .hasMessageContaining("would read the error records");
  }

  private Pipeline<Row> copyTo(KafkaSinkSettings.Builder target) {
    return reading("a").to(new KafkaSink(target.build(), Json.linesWriter()), Row.class);
  }

  private Pipeline<Row> pipeline(String machine) {
    return reading(machine)
        .chain((rows, _) -> rows.tryMap(this::check, ErrorPolicy.TO_ERROR))
        .to(sink, Row.class)
        .errorsTo(new KafkaSink(destination.build(), Json.linesWriter()));
  }

  private Pipeline<Row> reading(String machine) {
    KafkaSourceSettings source =
        KafkaSourceSettings.builder()
            .brokers(kafka.brokers())
            .topics(List.of(topic))
            .group(topic + machine)
            .untilEnd()
            .build();
    return Pipeline.named("orders")
        .from(new KafkaSource(source), Json.lines(Row.class))
        .dataDirectory(data.resolve(machine));
  }

  private Row check(Row row) {
    beforeCheck.run();
    if (row.containsKey("bad") && !fixed) {
      throw new IllegalArgumentException("a long explanation ".repeat(200));
    }
    return row;
  }

  private static String padded(int id, int bytes) {
    return "{\"id\":" + id + ",\"bad\":\"" + "x".repeat(bytes - 17) + "\"}";
  }

  private void produce(String... values) {
    kafka.createTopic(topic, 1);
    ByteArraySerializer bytes = new ByteArraySerializer();
    try (var producer =
        new KafkaProducer<>(
            Map.<String, Object>of("bootstrap.servers", kafka.brokers()), bytes, bytes)) {
      for (String value : values) {
        var message = new ProducerRecord<>(topic, KEY, value.getBytes(UTF_8));
        message.headers().add("trace", "t".getBytes(UTF_8));
        var _ = producer.send(message);
      }
    }
  }

  private List<ConsumerRecord<byte[], byte[]>> messages(int partitions, int count) {
    ByteArrayDeserializer bytes = new ByteArrayDeserializer();
    Map<String, Object> settings =
        Map.of("bootstrap.servers", kafka.brokers(), "auto.offset.reset", "earliest");
    try (var consumer = new KafkaConsumer<>(settings, bytes, bytes)) {
      consumer.assign(
          IntStream.range(0, partitions)
              .mapToObj(at -> new TopicPartition(errorTopic, at))
              .toList());
      List<ConsumerRecord<byte[], byte[]>> messages = new ArrayList<>();
      for (int polls = 0; messages.size() < count && polls < 60; polls++) {
        consumer.poll(Duration.ofSeconds(1)).forEach(messages::add);
      }
      assertThat(messages).hasSize(count);
      return messages;
    }
  }

  private static Map<String, String> headers(ConsumerRecord<byte[], byte[]> message) {
    Map<String, String> headers = new HashMap<>();
    message.headers().forEach(each -> headers.put(each.key(), new String(each.value(), UTF_8)));
    return headers;
  }
}
