package dev.weir.mqtt;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.mqtt.PublicationFactory.Publication;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;

/**
 * In version 3.1.1 a broker cannot refuse a message: it acknowledges a forbidden one, and drops it.
 * So the sink subscribes to the topics of one attempt's messages, and a topic's messages count only
 * once one of them has come back. After a failure the subscriptions end with the connection.
 */
final class ReadBack {
  /** The most that AWS IoT takes in one request. */
  private static final int MAX_TOPICS_PER_REQUEST = 8;

  private final MqttConnection connection;
  private final int topicCount;
  private final List<List<String>> topicGroups;
  private final CompletableFuture<Boolean> allReceived = new CompletableFuture<>();

  /** The bodies of each topic from which none has come back. The network thread removes topics. */
  private final Map<String, Set<ByteBuffer>> awaited = new ConcurrentHashMap<>();

  ReadBack(MqttConnection connection, List<Publication> messages) {
    this.connection = connection;
    for (Publication message : messages) {
      awaited.computeIfAbsent(message.topic(), _ -> new HashSet<>()).add(message.body());
    }
    topicCount = awaited.size();
    topicGroups =
        awaited.keySet().stream().gather(Gatherers.windowFixed(MAX_TOPICS_PER_REQUEST)).toList();
    connection.onMessage(this::receive);
  }

  /** Called before the messages are sent. */
  void subscribe() {
    var options = MqttSubscriptionOption.onlyFromQos(MqttQoS.AT_MOST_ONCE);
    var replies =
        topicGroups.stream()
            .map(topics -> connection.request(MqttPackets.subscribe(topics, options)))
            .toList();
    for (CompletableFuture<List<Integer>> reply : replies) {
      if (connection.await(reply).stream().anyMatch(MqttPackets::isError)) {
        throw forbidden("the sink may not subscribe to its own topic");
      }
    }
  }

  /**
   * Called once all messages are acknowledged. A busy broker may drop some of what it sends back,
   * so the failure is retryable if any topic has come back.
   */
  void awaitAndUnsubscribe() {
    if (!awaited.isEmpty() && !connection.awaitInTime(allReceived)) {
      throw awaited.size() < topicCount
          ? connection.timeout(Errors.RESPONSE_TIMEOUT)
          : forbidden(
              "the broker has acknowledged the messages, but passed none on to the sink's subscription");
    }
    for (List<String> topics : topicGroups) {
      var _ = connection.request(MqttPackets.unsubscribe(topics));
    }
  }

  boolean isAwaited(String topic) {
    return awaited.containsKey(topic);
  }

  /** A message that is marked as retained was there before the subscription. */
  private void receive(MqttPublishMessage message) {
    String topic = message.variableHeader().topicName();
    if (!message.fixedHeader().isRetain()
        && awaited.getOrDefault(topic, Set.of()).contains(message.payload().nioBuffer())) {
      awaited.remove(topic);
      if (awaited.isEmpty()) {
        allReceived.complete(true);
      }
    }
  }

  private static WeirException forbidden(String reason) {
    return Errors.PERMISSION_DENIED
        .because(reason)
        .with(
            ErrorField.REMEDY,
            "Let the user write and read the topic, or use version 5. If it may only write, set"
                + " read_back to false: a forbidden message then counts as written.");
  }
}
