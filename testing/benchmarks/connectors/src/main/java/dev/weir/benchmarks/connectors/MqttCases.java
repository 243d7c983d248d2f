package dev.weir.benchmarks.connectors;

import com.hivemq.client.mqtt.MqttClient;
import com.hivemq.client.mqtt.MqttClientBuilder;
import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.mqtt3.Mqtt3BlockingClient;
import com.hivemq.client.mqtt.mqtt3.message.publish.Mqtt3Publish;
import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import dev.weir.RunningPipeline;
import dev.weir.json.Json;
import dev.weir.mqtt.MqttSink;
import dev.weir.mqtt.MqttSinkSettings;
import dev.weir.mqtt.MqttSource;
import dev.weir.mqtt.MqttSourceSettings;
import dev.weir.testservers.MosquittoServer;
import io.reactivex.Flowable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * Against loops at QoS 1, with persistent sessions and manual acknowledgements, on a Mosquitto with
 * its default window of 20. A topic and the session that subscribes to it have the same name.
 */
final class MqttCases implements Cases {
  private static final int SMALL = 5_000;
  private static final int LARGE = 50_000;
  private static final int WINDOW = 0xFFFE;
  private static final long EXPIRY_SECONDS = 3_600;

  private final MosquittoServer server = MosquittoServer.start();

  private interface Side {
    void run(String version, String name, int records, OrderCounter counter, Stopwatch stopwatch)
        throws Exception;
  }

  @Override
  public List<Comparison> comparisons() {
    List<Comparison> all = new ArrayList<>();
    for (String version : List.of("5", "3.1.1")) {
      all.add(
          new Comparison(
              "MQTT " + version + " source",
              SMALL,
              LARGE,
              reading(version, this::weirReads),
              reading(version, this::loopReads)));
      all.add(
          new Comparison(
              "MQTT " + version + " sink",
              SMALL,
              LARGE,
              sending(version, this::weirSends),
              sending(version, this::loopSends)));
    }
    return all;
  }

  @Override
  public void close() {
    server.close();
  }

  private Contender reading(String version, Side reader) {
    return (records, stopwatch) -> {
      String name = newSession(version);
      OrderCounter counter = new OrderCounter(records);
      loopSends("3.1.1", name, records, counter, new Stopwatch());
      reader.run(version, name, records, counter, stopwatch);
      return counter.count();
    };
  }

  private Contender sending(String version, Side sender) {
    return (records, stopwatch) -> {
      String name = newSession("5");
      OrderCounter counter = new OrderCounter(records);
      sender.run(version, name, records, counter, stopwatch);
      weirReads("5", name, records, counter, new Stopwatch());
      return counter.count();
    };
  }

  private void weirReads(
      String version, String name, int records, OrderCounter counter, Stopwatch stopwatch)
      throws Exception {
    var settings =
        MqttSourceSettings.builder().url(server.url()).version(version).topics(name).clientId(name);
    stopwatch.time(
        () -> {
          try (RunningPipeline running =
              Pipelines.between("mqtt", new MqttSource(settings.build()), counter).start()) {
            counter.await();
            running.stop();
            require(Optional.ofNullable(running.await().failure()));
          }
        });
  }

  private void weirSends(
      String version, String name, int records, OrderCounter counter, Stopwatch stopwatch)
      throws Exception {
    // The loop does not read its messages back either.
    var settings =
        MqttSinkSettings.builder().url(server.url()).version(version).topic(name).readBack(false);
    Pipelines.time(
        Order.source(records), new MqttSink(settings.build(), Json.linesWriter()), stopwatch);
  }

  private void loopReads(
      String version, String name, int records, OrderCounter counter, Stopwatch stopwatch)
      throws Exception {
    stopwatch.time(version.equals("5") ? () -> read5(name, counter) : () -> read3(name, counter));
  }

  private void loopSends(
      String version, String name, int records, OrderCounter counter, Stopwatch stopwatch)
      throws Exception {
    Flowable<byte[]> bodies =
        Flowable.fromIterable(Order.payloads(records)).map(json -> Order.parse(json).toJson());
    MqttTopic topic = MqttTopic.of(name);
    stopwatch.time(version.equals("5") ? () -> send5(topic, bodies) : () -> send3(topic, bodies));
  }

  private void read5(String name, OrderCounter counter) throws InterruptedException {
    Mqtt5BlockingClient client = client(name).useMqttVersion5().buildBlocking();
    client
        .toAsync()
        .publishes(
            MqttGlobalPublishFilter.ALL,
            message -> {
              long id = Order.parse(message.getPayloadAsBytes()).id();
              message.acknowledge();
              counter.add(id);
            },
            true);
    resume5(client);
    counter.await();
    client.disconnect();
  }

  private void read3(String name, OrderCounter counter) throws InterruptedException {
    Mqtt3BlockingClient client = client(name).useMqttVersion3().buildBlocking();
    client
        .toAsync()
        .publishes(
            MqttGlobalPublishFilter.ALL,
            message -> {
              long id = Order.parse(message.getPayloadAsBytes()).id();
              message.acknowledge();
              counter.add(id);
            },
            true);
    client.connectWith().cleanSession(false).send();
    counter.await();
    client.disconnect();
  }

  private void send5(MqttTopic topic, Flowable<byte[]> bodies) {
    Mqtt5BlockingClient client = client("").useMqttVersion5().buildBlocking();
    client.connect();
    client
        .toRx()
        .publish(
            bodies.map(
                body ->
                    Mqtt5Publish.builder()
                        .topic(topic)
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(body)
                        .build()))
        .doOnNext(result -> require(result.getError()))
        .ignoreElements()
        .blockingAwait();
    client.disconnect();
  }

  private void send3(MqttTopic topic, Flowable<byte[]> bodies) {
    Mqtt3BlockingClient client = client("").useMqttVersion3().buildBlocking();
    client.connect();
    client
        .toRx()
        .publish(
            bodies.map(
                body ->
                    Mqtt3Publish.builder()
                        .topic(topic)
                        .qos(MqttQos.AT_LEAST_ONCE)
                        .payload(body)
                        .build()))
        .doOnNext(result -> require(result.getError()))
        .ignoreElements()
        .blockingAwait();
    client.disconnect();
  }

  private String newSession(String version) {
    String name = "orders-" + UUID.randomUUID();
    if (version.equals("5")) {
      Mqtt5BlockingClient client = client(name).useMqttVersion5().buildBlocking();
      resume5(client);
      client.subscribeWith().topicFilter(name).qos(MqttQos.AT_LEAST_ONCE).send();
      client.disconnect();
    } else {
      Mqtt3BlockingClient client = client(name).useMqttVersion3().buildBlocking();
      client.connectWith().cleanSession(false).send();
      client.subscribeWith().topicFilter(name).qos(MqttQos.AT_LEAST_ONCE).send();
      client.disconnect();
    }
    return name;
  }

  /**
   * Asks for the largest Receive Maximum that the client sends: it omits 65,535, and Mosquitto then
   * uses 20.
   */
  private static void resume5(Mqtt5BlockingClient client) {
    client
        .connectWith()
        .cleanStart(false)
        .sessionExpiryInterval(EXPIRY_SECONDS)
        .restrictions()
        .receiveMaximum(WINDOW)
        .applyRestrictions()
        .send();
  }

  private MqttClientBuilder client(String id) {
    return MqttClient.builder().identifier(id).serverHost("127.0.0.1").serverPort(server.port());
  }

  private static void require(Optional<? extends Throwable> failure) {
    if (failure.isPresent()) {
      throw new IllegalStateException("Not every order was delivered", failure.get());
    }
  }
}
