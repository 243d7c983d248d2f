package dev.weir.mqtt;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttReasonCodes.PubAck;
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
 * Tracks which rows of one batch are delivered or rejected, across the attempts to write it. A
 * retry sends the other rows, and those behind them in their topic, so that a topic's last message
 * is its newest.
 */
final class PendingBatch {
  private final MqttSinkSettings settings;
  private final PublicationFactory publications;
  private final String token;
  private final BitSet delivered = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  PendingBatch(MqttSinkSettings settings, PublicationFactory publications, String token) {
    this.settings = settings;
    this.publications = publications;
    this.token = token;
  }

  String token() {
    return token;
  }

  /** Makes one attempt. */
  WriteResult send(EncodedBlock block, MqttConnection connection) {
    List<Publication> messages = remainingMessages(block, connection.broker().maxPacketBytes());
    boolean readsBack = settings.readBack() && !settings.isVersion5();
    ReadBack readBack = new ReadBack(connection, readsBack ? messages : List.of());
    List<CompletableFuture<MqttMessage>> acks = new ArrayList<>();
    WeirException failure = null;
    try {
      readBack.subscribe();
      messages.forEach(message -> acks.add(connection.publish(message::toPacket)));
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
      throw connection.withServer(failure);
    }
    return rejected.isEmpty() ? WriteResult.WRITTEN : new WriteResult.RowsRejected(rejected);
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
    var header = (MqttPubReplyMessageVariableHeader) ack.variableHeader();
    PubAck code = PubAck.valueOf(header.reasonCode());
    return switch (code) {
      case SUCCESS -> null;
      case NO_MATCHING_SUBSCRIBERS ->
          settings.requireSubscriber() && !settings.retain()
              ? Errors.NOT_FOUND
                  .because("nobody subscribes to the topic, so the broker would drop the message")
                  .with(ErrorField.REMEDY, "Subscribe first, or set require_subscriber to false.")
              : null;
      case PAYLOAD_FORMAT_INVALID -> MqttErrors.rowRejected(code);
      case TOPIC_NAME_INVALID ->
          publications.topicComesFromRow() ? MqttErrors.rowRejected(code) : MqttErrors.of(code);
      default -> MqttErrors.of(code);
    };
  }
}
