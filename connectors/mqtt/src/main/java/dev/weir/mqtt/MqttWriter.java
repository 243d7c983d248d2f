package dev.weir.mqtt;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.mqtt.MqttSinkSettings.Forwarded;
import dev.weir.mqtt.PublicationFactory.Publication;
import dev.weir.toolkit.message.BatchProgress;
import dev.weir.toolkit.message.Forwarding;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The sink during one run. Its sessions end with their connections, so that only the engine sends a
 * message again. A retry sends the rows that were not delivered, and those behind them in their
 * topic, so that a topic's last message is its newest.
 */
final class MqttWriter implements ByteSink.Writer {
  private static final int NO_MATCHING_SUBSCRIBERS = 0x10;
  private static final int TOPIC_NAME_INVALID = 0x90;
  private static final int PAYLOAD_FORMAT_INVALID = 0x99;

  private final MqttSinkSettings settings;
  private final Forwarding<Forwarded> forwarding;
  private final PublicationFactory publications;
  private volatile MqttConnection connection;
  private final BatchProgress progress = new BatchProgress();

  MqttWriter(MqttSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    Set<Forwarded> parts = settings.isVersion5() ? settings.forward() : Set.of();
    forwarding =
        new Forwarding<>(context, MqttSource.PREFIX, parts, settings.headers().keySet(), format);
    publications = new PublicationFactory(settings, forwarding, context.recordType());
    connection = connect(settings);
  }

  @Override
  public Table<EncodedBlock> openFormat(RowFormat format, SinkContext context) {
    return forwarding.tableOf(format.openMessages(settings.topic(), context), false);
  }

  /** Reconnects if the connection has ended, which the keep-alive ensures for a dead broker. */
  @Override
  public void check() {
    if (connection.hasEnded()) {
      connection.close();
      connection = connect(settings);
    }
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    check();
    long maxBytes = connection.announced(MqttPropertyType.MAXIMUM_PACKET_SIZE, Long.MAX_VALUE);
    send(progress.begin(token, block, row -> publications.create(block, row, maxBytes)));
    return progress.finish();
  }

  @Override
  public String name() {
    return settings.address().toString();
  }

  @Override
  public void close() {
    connection.close();
  }

  private static MqttConnection connect(MqttSinkSettings settings) {
    MqttConnection connection = new MqttConnection(settings);
    try {
      connection.connectWithoutSession(settings.clientIdPrefix());
      if (connection.announced(MqttPropertyType.MAXIMUM_QOS, 1) == 0) {
        throw connection.unsupported("the broker takes only QoS 0");
      }
      if (settings.retain() && connection.announced(MqttPropertyType.RETAIN_AVAILABLE, 1) == 0) {
        throw connection.unsupported("the broker retains no messages");
      }
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private void send(List<Publication> messages) {
    boolean readsBack = settings.readBack() && !settings.isVersion5();
    ReadBack readBack = new ReadBack(connection, readsBack ? messages : List.of());
    List<CompletableFuture<List<Integer>>> acks = new ArrayList<>();
    WeirException failure = null;
    try {
      readBack.subscribe();
      messages.forEach(message -> acks.add(connection.publish(message.packet())));
      acks.forEach(connection::await);
      readBack.awaitAndUnsubscribe();
    } catch (WeirException e) {
      failure = e;
    }

    Set<String> topicsToResend = new HashSet<>();
    for (int i = 0; i < acks.size(); i++) {
      Publication message = messages.get(i);
      boolean isAnswered = acks.get(i).isDone() && !readBack.isAwaited(message.topic());
      WeirException refusal = isAnswered ? refusalOf(acks.get(i).resultNow().getFirst()) : null;
      if (refusal != null && refusal.failureClass() == FailureClass.RECORD) {
        progress.reject(message.row(), refusal);
      } else if (refusal != null || !isAnswered) {
        topicsToResend.add(message.topic());
        if (failure == null && refusal != null) {
          failure = refusal.with(ErrorField.RESOURCE, settings.topic());
        }
      } else if (!topicsToResend.contains(message.topic())) {
        progress.deliver(message.row());
      }
    }
    if (failure != null) {
      connection.close();
      throw connection.withServer(failure);
    }
  }

  /** Null if the broker has taken the message. */
  private @Nullable WeirException refusalOf(int code) {
    if (code == NO_MATCHING_SUBSCRIBERS && settings.requireSubscriber() && !settings.retain()) {
      return Errors.NOT_FOUND
          .because("nobody subscribes to the topic, so the broker would drop the message")
          .with(ErrorField.REMEDY, "Subscribe first, or set require_subscriber to false.");
    }
    if (code == PAYLOAD_FORMAT_INVALID
        || (code == TOPIC_NAME_INVALID && publications.topicComesFromRow())) {
      return MqttErrors.because(Errors.SINK_REJECTED, code);
    }
    return MqttPackets.isError(code) ? MqttErrors.of(code) : null;
  }
}
