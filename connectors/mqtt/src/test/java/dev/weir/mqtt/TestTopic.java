package dev.weir.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.Mqtt5Client;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import dev.weir.Pipeline;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import dev.weir.testservers.MosquittoServer;
import io.reactivex.Flowable;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A topic of a test's own, with a client id of the same name. */
record TestTopic(String url, String version, String name) {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("weir.mqtt.patience", 120));

  TestTopic(String url, String version) {
    this(url, version, "t" + UUID.randomUUID());
  }

  static TestTopic shared(String version) {
    return new TestTopic(MosquittoServer.shared().url(), version);
  }

  MqttSourceSettings.Builder endless() {
    return MqttSourceSettings.builder()
        .url(url)
        .version(version)
        .topics(name + "/#")
        .clientId(name);
  }

  MqttSourceSettings.Builder source() {
    return endless().untilIdle(Duration.ofMillis(20));
  }

  MqttSinkSettings.Builder sink() {
    return MqttSinkSettings.builder().url(url).version(version).topic(name);
  }

  /** Makes the session, so that the broker keeps what is published from now on. */
  TestTopic subscribed(Path state) {
    assertThat(read(source(), state)).isEmpty();
    return this;
  }

  TestTopic publish(List<String> bodies) {
    return send(bodies.stream().map(body -> message(body, false)).toList());
  }

  Mqtt5Publish message(String body, boolean retain) {
    return Mqtt5Publish.builder()
        .topic(name)
        .qos(MqttQos.AT_LEAST_ONCE)
        .retain(retain)
        .payload(body.getBytes(UTF_8))
        .build();
  }

  TestTopic send(List<Mqtt5Publish> messages) {
    Mqtt5BlockingClient client = client("");
    client.connect();
    client
        .toRx()
        .publish(Flowable.fromIterable(messages))
        .blockingForEach(result -> assertThat(result.getError()).isEmpty());
    client.disconnect();
    return this;
  }

  /** The library's own client. */
  Mqtt5BlockingClient client(String id) {
    URI uri = URI.create(url);
    return Mqtt5Client.builder()
        .identifier(id)
        .serverHost(uri.getHost())
        .serverPort(uri.getPort())
        .buildBlocking();
  }

  /** Reads and acknowledges all that there is. */
  List<Payload> read(MqttSourceSettings.Builder settings, Path state) {
    try (DrivenReader reader = reader(settings, new TestContext(state))) {
      return payloadsOf(reader.deliverToEnd());
    }
  }

  DrivenReader reader(MqttSourceSettings.Builder settings, TestContext context) {
    return new DrivenReader(new MqttSource(settings.build()).connect(context), 0);
  }

  static Sink sinkOf(MqttSinkSettings.Builder settings) {
    return new MqttSink(settings.build(), Json.linesWriter());
  }

  static DrivenSink<Row> open(MqttSinkSettings.Builder settings) {
    return new DrivenSink<>(sinkOf(settings), Row.class, Path.of("unused"));
  }

  static Pipeline<Row> pipeline(String name, Source source, Sink sink, Path data) {
    return Pipeline.named(name)
        .from(source, Json.lines(Row.class))
        .to(sink, Row.class)
        .threads(2)
        .recovery(
            RecoverySettings.DEFAULT.withDelays(Duration.ofMillis(100), Duration.ofSeconds(1)))
        .dataDirectory(data);
  }

  static List<String> numbers(int from, int to) {
    return IntStream.range(from, to).mapToObj(n -> "{\"n\":" + n + "}").toList();
  }

  static List<Payload> payloadsOf(List<PolledBatch> batches) {
    return batches.stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
  }

  /** Leaves out tombstones. */
  static List<String> texts(List<Payload> payloads) {
    return payloads.stream()
        .filter(payload -> payload.value() != null)
        .map(payload -> UTF_8.decode(payload.value().duplicate()).toString())
        .toList();
  }

  static WeirException failureOf(ErrorDescriptor expected, ThrowingCallable action) {
    WeirException failure = catchThrowableOfType(WeirException.class, action);
    assertThat(failure).as("a failure with the code %s", expected.code()).isNotNull();
    assertThat(failure.code()).as(failure.render(true)).isEqualTo(expected.code());
    return failure;
  }

  static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(10)).atMost(PATIENCE).until(condition);
  }
}
