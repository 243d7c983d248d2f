package dev.weir.mqtt;

import com.hivemq.client.mqtt.MqttGlobalPublishFilter;
import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5SubAckException;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5Subscription;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import io.reactivex.disposables.Disposable;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/**
 * In version 3.1.1 a broker cannot refuse a message: it acknowledges a forbidden one, and drops it.
 * So the sink subscribes to the topics of one attempt's messages, and a topic's messages count only
 * once one of them has come back.
 */
final class ReadBack implements AutoCloseable {
  /** The most that AWS IoT takes in one request. */
  private static final int TOPICS_A_REQUEST = 8;

  private final Link link;
  private final int topicCount;
  private final List<List<MqttTopic>> requests;
  private final CompletableFuture<Boolean> allAreBack = new CompletableFuture<>();
  private final Disposable receiving;

  /** The payloads of each topic from which none has come back. The network thread removes them. */
  private final Map<MqttTopic, Set<Optional<ByteBuffer>>> awaited = new ConcurrentHashMap<>();

  ReadBack(Link link, List<Mqtt5Publish> messages) {
    this.link = link;
    for (Mqtt5Publish message : messages) {
      awaited.computeIfAbsent(message.getTopic(), _ -> new HashSet<>()).add(message.getPayload());
    }
    topicCount = awaited.size();
    requests = awaited.keySet().stream().gather(Gatherers.windowFixed(TOPICS_A_REQUEST)).toList();
    receiving =
        link.transport()
            .client()
            .publishes(MqttGlobalPublishFilter.ALL)
            .subscribe(this::receive, _ -> {});
  }

  /** Called before the messages are sent. */
  void subscribe() {
    for (CompletableFuture<?> answer : requests.stream().map(this::subscribeTo).toList()) {
      if (!link.await(answer)) {
        throw link.timeout(Errors.RESPONSE_TIMEOUT);
      }
      if (answer.isCompletedExceptionally()
          && answer.exceptionNow() instanceof Mqtt5SubAckException) {
        throw link.located(forbidden("the sink may not subscribe to its own topic"));
      }
      link.resultOf(answer);
    }
  }

  /**
   * Called once all are acknowledged, and returns why a topic is still awaited. A busy broker may
   * drop some of what it sends back, so the attempt is repeated as long as it settles some topic.
   */
  @Nullable WeirException await() {
    try {
      if (awaited.isEmpty() || link.await(allAreBack)) {
        return null;
      }
    } catch (WeirException e) {
      return e;
    }
    return awaited.size() < topicCount
        ? link.timeout(Errors.RESPONSE_TIMEOUT)
        : forbidden(
            "the broker has acknowledged the messages, but passed none on to the sink's subscription");
  }

  boolean isAwaited(MqttTopic topic) {
    return awaited.containsKey(topic);
  }

  @Override
  public void close() {
    link.transport().execute(receiving::dispose);
    for (List<MqttTopic> topics : requests) {
      // A failure ends the connection, and its subscriptions with it.
      var _ =
          link.client()
              .unsubscribeWith()
              .addTopicFilters(topics.stream().map(MqttTopic::filter))
              .send();
    }
  }

  private CompletableFuture<?> subscribeTo(List<MqttTopic> topics) {
    return link.client()
        .subscribeWith()
        .addSubscriptions(
            topics.stream()
                .map(
                    topic ->
                        Mqtt5Subscription.builder()
                            .topicFilter(topic.filter())
                            .qos(MqttQos.AT_MOST_ONCE)
                            .build()))
        .send();
  }

  /** A message that is marked as retained was there before the subscription. */
  private void receive(Mqtt5Publish message) {
    if (!message.isRetain()
        && awaited.getOrDefault(message.getTopic(), Set.of()).contains(message.getPayload())) {
      awaited.remove(message.getTopic());
      if (awaited.isEmpty()) {
        allAreBack.complete(true);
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
