package dev.weir.mqtt;

import com.hivemq.client.mqtt.datatypes.MqttQos;
import com.hivemq.client.mqtt.datatypes.MqttTopicFilter;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAck;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5RetainHandling;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5Subscribe;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.Mqtt5Subscription;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAck;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAckReasonCode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.SourceContext;
import dev.weir.mqtt.MqttSourceSettings.OnSessionLost;
import dev.weir.mqtt.SessionFile.Known;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resumes the broker's session on a new connection, and makes its subscriptions those of the
 * settings. They are made anew each time, since a session may have outlived them.
 */
final class Session {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final Link link;
  private final MqttSourceSettings settings;
  private final SourceContext context;
  private final SessionFile file;
  private final List<String> filters;
  private final CompletableFuture<Mqtt5SubAck> subscribed;
  private List<String> staleFilters = List.of();
  private boolean isLost;
  private boolean isConfirmed;
  private @Nullable CompletableFuture<?> unsubscribed;

  /** Connects. A preview gets a session that ends with it, and joins no group. */
  Session(Link link, MqttSourceSettings settings, SourceContext context) {
    this.link = link;
    this.settings = settings;
    this.context = context;
    this.file = new SessionFile(context.stateDirectory());
    String share =
        settings.group() == null || context.isPreview() ? "" : "$share/" + settings.group() + "/";
    this.filters = settings.topics().stream().distinct().map(share::concat).toList();
    if (context.isPreview()) {
      link.connect(Duration.ZERO);
    } else {
      resume(file.load());
    }
    this.subscribed =
        link.client()
            .subscribe(
                Mqtt5Subscribe.builder()
                    .addSubscriptions(filters.stream().map(this::subscriptionTo))
                    .build());
  }

  /**
   * Waits for the subscriptions, unless their answer is behind a backlog. A lost session is
   * reported only then, so that the new one collects messages meanwhile.
   */
  void awaitSubscriptions(CompletableFuture<?> backlog) {
    if (!link.await(CompletableFuture.anyOf(subscribed, backlog))) {
      throw link.timeout(Errors.RESPONSE_TIMEOUT);
    }
    step();
    if (isLost) {
      throw link.located(
          MqttErrors.SESSION_LOST.because("the session of client_id had to be made anew"));
    }
  }

  /** Takes in the broker's answers. Old filters go last, so that a change leaves no gap. */
  void step() {
    if (!isConfirmed && subscribed.isDone()) {
      requireGranted(link.resultOf(subscribed).getReasonCodes());
      isConfirmed = true;
      if (!staleFilters.isEmpty()) {
        unsubscribed =
            link.client()
                .unsubscribeWith()
                .addTopicFilters(staleFilters.stream().map(MqttTopicFilter::of))
                .send();
      }
    }
    if (unsubscribed != null && unsubscribed.isDone()) {
      if (!unsubscribed.isCompletedExceptionally()) {
        file.save(new Known(settings.clientId(), isLost, filters));
      }
      unsubscribed = null;
    }
  }

  boolean isSettled() {
    return isConfirmed && unsubscribed == null;
  }

  private void resume(@Nullable Known stored) {
    Mqtt5ConnAck answer = link.connect(settings.sessionExpiry());
    if (answer.getSessionExpiryInterval().orElse(1) == 0) {
      throw link.located(
          Errors.REQUEST_UNSUPPORTED.because("the broker keeps no session past its connection"));
    }
    if (stored != null && stored.clientId().equals(settings.clientId())) {
      staleFilters = stored.filters().stream().filter(old -> !filters.contains(old)).toList();
      if (!answer.isSessionPresent()) {
        noteLoss();
      }
      isLost =
          settings.onSessionLost() == OnSessionLost.FAIL
              && (stored.isLost() || !answer.isSessionPresent());
    }
    List<String> all = Stream.concat(filters.stream(), staleFilters.stream()).toList();
    Known known = new Known(settings.clientId(), isLost, all);
    if (!known.equals(stored)) {
      file.save(known);
    }
  }

  private void noteLoss() {
    context
        .metrics()
        .counter("etl_mqtt_sessions_lost_total", "Sessions that the broker had lost.", Map.of())
        .add(1);
    if (settings.onSessionLost() == OnSessionLost.CONTINUE) {
      LOG.log(
          System.Logger.Level.WARNING,
          () -> context.pipeline() + ": the MQTT session was lost, so messages may be missing");
    }
  }

  private Mqtt5Subscription subscriptionTo(String filter) {
    return Mqtt5Subscription.builder()
        .topicFilter(filter)
        .qos(MqttQos.AT_LEAST_ONCE)
        .retainHandling(
            settings.retained()
                ? Mqtt5RetainHandling.SEND_IF_SUBSCRIPTION_DOES_NOT_EXIST
                : Mqtt5RetainHandling.DO_NOT_SEND)
        .build();
  }

  private void requireGranted(List<Mqtt5SubAckReasonCode> codes) {
    for (int i = 0; i < codes.size(); i++) {
      Mqtt5SubAckReasonCode code = codes.get(i);
      if (code.isError() || code == Mqtt5SubAckReasonCode.GRANTED_QOS_0) {
        WeirException failure =
            code.isError()
                ? MqttErrors.of(code)
                : Errors.REQUEST_UNSUPPORTED.because("the broker grants only QoS 0");
        throw link.located(failure.with(ErrorField.RESOURCE, filters.get(i)));
      }
    }
  }
}
