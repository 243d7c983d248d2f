package dev.weir.mqtt;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ByteSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.mqtt.MqttSinkSettings.Forwarded;
import dev.weir.mqtt.PublicationFactory.Publication;
import dev.weir.toolkit.message.Forwarding;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

  // What became of the rows of the current batch, across the attempts to write it.
  private final BitSet delivered = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();
  private @Nullable String failedToken;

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
    if (!token.equals(failedToken)) {
      delivered.clear();
      rejected.clear();
    }
    failedToken = token;
    send(block);
    failedToken = null;
    return rejected.isEmpty()
        ? WriteResult.WRITTEN
        : new WriteResult.RowsRejected(Map.copyOf(rejected));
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
      ConnectResult broker = connection.connectWithoutSession(settings.clientIdPrefix());
      if (!broker.supportsQos1()) {
        throw connection.unsupported("the broker takes only QoS 0");
      }
      if (settings.retain() && !broker.supportsRetain()) {
        throw connection.unsupported("the broker retains no messages");
      }
      return connection;
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private void send(EncodedBlock block) {
    List<Publication> messages = remainingMessages(block, connection.broker().maxPacketBytes());
    boolean readsBack = settings.readBack() && !settings.isVersion5();
    ReadBack readBack = new ReadBack(connection, readsBack ? messages : List.of());
    List<CompletableFuture<MqttMessage>> acks = new ArrayList<>();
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
      WeirException refusal = isAnswered ? refusalIn(acks.get(i).resultNow()) : null;
      if (refusal != null && refusal.failureClass() == FailureClass.RECORD) {
        rejected.put(message.row(), refusal);
      } else if (refusal != null || !isAnswered) {
        topicsToResend.add(message.topic());
        if (failure == null && refusal != null) {
          failure = refusal.with(ErrorField.RESOURCE, settings.topic());
        }
      } else if (!topicsToResend.contains(message.topic())) {
        delivered.set(message.row());
      }
    }
    if (failure != null) {
      connection.close();
      throw connection.withServer(failure);
    }
  }

  /** Rejects the rows that cannot be turned into messages. */
  private List<Publication> remainingMessages(EncodedBlock block, long brokerMaxBytes) {
    List<Publication> messages = new ArrayList<>();
    for (int row = 0; row < block.rowCount(); row++) {
      if (!delivered.get(row) && !rejected.containsKey(row)) {
        try {
          messages.add(publications.create(block, row, brokerMaxBytes));
        } catch (WeirException e) {
          rejected.put(row, e);
        }
      }
    }
    return messages;
  }

  /** Null if the broker has taken the message. */
  private @Nullable WeirException refusalIn(MqttMessage ack) {
    int code = ((MqttPubReplyMessageVariableHeader) ack.variableHeader()).reasonCode() & 0xFF;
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
