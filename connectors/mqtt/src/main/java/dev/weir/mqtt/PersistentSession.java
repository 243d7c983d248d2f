package dev.weir.mqtt;

import static io.netty.handler.codec.mqtt.MqttSubscriptionOption.RetainedHandlingPolicy.DONT_SEND_AT_SUBSCRIBE;
import static io.netty.handler.codec.mqtt.MqttSubscriptionOption.RetainedHandlingPolicy.SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS;
import static java.lang.System.Logger.Level.WARNING;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.SourceContext;
import dev.weir.mqtt.MqttSourceSettings.OnSessionLost;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resumes the broker's session on a new connection, and brings its subscriptions in line with the
 * settings. It subscribes on every connection, since a broker may keep a session without them.
 */
final class PersistentSession {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final MqttConnection connection;
  private final MqttSourceSettings settings;
  private final SourceContext context;
  private final SessionFile file;
  private final List<String> filters;
  private final CompletableFuture<List<Integer>> subAck;

  private List<String> removedFilters = List.of();
  private boolean isLost;
  private boolean isSubscribed;
  private @Nullable CompletableFuture<List<Integer>> unsubAck;

  /** Connects and subscribes. A preview gets a session that ends with it, and joins no group. */
  PersistentSession(MqttConnection connection, MqttSourceSettings settings, SourceContext context) {
    this.connection = connection;
    this.settings = settings;
    this.context = context;
    file = new SessionFile(context.stateDirectory());
    String share =
        settings.group() == null || context.isPreview() ? "" : "$share/" + settings.group() + "/";
    filters = settings.topics().stream().distinct().map(share::concat).toList();
    if (context.isPreview()) {
      connection.connectWithoutSession(settings.clientId());
    } else {
      resume(file.load());
    }
    var retained =
        settings.retained() ? SEND_AT_SUBSCRIBE_IF_NOT_YET_EXISTS : DONT_SEND_AT_SUBSCRIBE;
    var options = new MqttSubscriptionOption(MqttQoS.AT_LEAST_ONCE, false, false, retained);
    subAck = connection.request(MqttPackets.subscribe(filters, options));
  }

  /**
   * Waits for the SUBACK, or for the first message, since the SUBACK may be behind a backlog. A
   * lost session is reported only after that, so that the new one already collects messages.
   */
  void awaitSubscription(CompletableFuture<?> firstMessage) {
    connection.await(CompletableFuture.anyOf(subAck, firstMessage));
    handleReplies();
    if (isLost) {
      throw connection.withServer(
          MqttErrors.SESSION_LOST.because("the session of client_id had to be made anew"));
    }
  }

  /** Never waits. Removed filters are unsubscribed last, so that a change of filters has no gap. */
  void handleReplies() {
    if (!isSubscribed && subAck.isDone()) {
      requireQos1(subAck.resultNow());
      isSubscribed = true;
      if (!removedFilters.isEmpty()) {
        unsubAck = connection.request(MqttPackets.unsubscribe(removedFilters));
      }
    }
    if (unsubAck != null && unsubAck.isDone()) {
      if (unsubAck.resultNow().stream().noneMatch(MqttPackets::isError)) {
        file.save(new SessionFile.Content(settings.clientId(), isLost, filters));
      }
      unsubAck = null;
    }
  }

  boolean hasAllReplies() {
    return isSubscribed && unsubAck == null;
  }

  private void resume(SessionFile.@Nullable Content stored) {
    boolean isResumed = connection.connect(settings.clientId(), settings.sessionExpiry());
    if (connection.announced(MqttPropertyType.SESSION_EXPIRY_INTERVAL, 1) == 0) {
      throw connection.unsupported("the broker keeps no session past its connection");
    }
    if (stored != null && stored.clientId().equals(settings.clientId())) {
      removedFilters = stored.filters().stream().filter(old -> !filters.contains(old)).toList();
      if (!isResumed) {
        reportLoss();
      }
      isLost = settings.onSessionLost() == OnSessionLost.FAIL && (stored.isLost() || !isResumed);
    }
    List<String> all = Stream.concat(filters.stream(), removedFilters.stream()).toList();
    SessionFile.Content current = new SessionFile.Content(settings.clientId(), isLost, all);
    if (!current.equals(stored)) {
      file.save(current);
    }
  }

  private void reportLoss() {
    context
        .metrics()
        .counter("etl_mqtt_sessions_lost_total", "Sessions that the broker had lost.", Map.of())
        .add(1);
    if (settings.onSessionLost() == OnSessionLost.CONTINUE) {
      LOG.log(
          WARNING, context.pipeline() + ": the MQTT session was lost, so messages may be missing");
    }
  }

  /** A SUBACK has the granted QoS, or a reason code, for each filter. */
  private void requireQos1(List<Integer> codes) {
    for (int i = 0; i < codes.size(); i++) {
      int code = codes.get(i);
      if (code == 0 || MqttPackets.isError(code)) {
        WeirException failure = MqttErrors.ofSubAck(code).with(ErrorField.RESOURCE, filters.get(i));
        throw connection.withServer(failure);
      }
    }
  }
}
