package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.rocketmq.Messages.Outgoing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/**
 * One attempt at a block. Each queue gets its parcels in order, one at a time, and several queues
 * are served at once.
 */
final class Shipment {
  private static final int MAX_IN_FLIGHT = 8;

  private final Brokers brokers;
  private final int maxMessageBytes;
  private final BitSet delivered;
  private final Map<MessageQueue, Deque<Parcel>> waiting = new LinkedHashMap<>();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  /** {@code delivered} gets the row of each message that the broker answers with SEND_OK. */
  Shipment(Brokers brokers, int maxMessageBytes, BitSet delivered) {
    this.brokers = brokers;
    this.maxMessageBytes = maxMessageBytes;
    this.delivered = delivered;
  }

  /** Adds a message to a queue's last parcel, if there is one and it has room. */
  boolean offer(MessageQueue queue, Outgoing message) {
    Deque<Parcel> parcels = waiting.get(queue);
    return parcels != null && parcels.getLast().offer(message, maxMessageBytes);
  }

  void startParcel(MessageQueue queue, Outgoing first) {
    waiting.computeIfAbsent(queue, _ -> new ArrayDeque<>()).add(new Parcel(queue, first));
  }

  void reject(int row, WeirException cause) {
    rejected.put(row, cause);
  }

  WriteResult send() {
    while (!waiting.isEmpty()) {
      sendTogether(waiting.values().stream().limit(MAX_IN_FLIGHT).map(Deque::remove).toList());
      waiting.values().removeIf(Deque::isEmpty);
    }
    return new WriteResult.RowsRejected(Map.copyOf(rejected));
  }

  /** Hears every answer before it throws, so that the next attempt repeats as little as it can. */
  private void sendTogether(List<Parcel> parcels) {
    List<WeirException> failures = new ArrayList<>();
    Map<Parcel, Link.Call> calls = new LinkedHashMap<>();
    try {
      for (Parcel parcel : parcels) {
        calls.put(parcel, brokers.send(parcel.queue().getBrokerName(), parcel.request()));
      }
    } catch (WeirException e) {
      failures.add(e);
    }
    calls.forEach(
        (parcel, call) -> {
          try {
            settle(parcel, call.await());
          } catch (WeirException e) {
            failures.add(e);
          }
        });
    if (!failures.isEmpty()) {
      // One parcel that may be repeated is no reason to repeat another that may not.
      throw failures.stream()
          .filter(failure -> failure.failureClass() == FailureClass.FATAL)
          .findFirst()
          .orElse(failures.getFirst());
    }
  }

  private void settle(Parcel parcel, RemotingCommand reply) {
    switch (reply.getCode()) {
      case ResponseCode.SUCCESS ->
          parcel.messages().forEach(message -> delivered.set(message.row()));
      case ResponseCode.MESSAGE_ILLEGAL -> isolate(parcel, reply);
      default ->
          throw brokers.failure(parcel.queue().getBrokerName(), reply, RocketMqErrors.SEND_FAILED);
    }
  }

  /** The broker has stored none of the parcel. */
  private void isolate(Parcel parcel, RemotingCommand reply) {
    if (parcel.messages().size() == 1) {
      reject(
          parcel.messages().getFirst().row(),
          Errors.SINK_REJECTED
              .because("the message is too large for the broker")
              .with(ErrorField.SERVER_CODE, reply.getCode())
              .with(ErrorField.MESSAGE, reply.getRemark()));
      return;
    }
    Deque<Parcel> parcels = requireNonNull(waiting.get(parcel.queue()));
    for (Outgoing message : parcel.messages().reversed()) {
      parcels.addFirst(new Parcel(parcel.queue(), message));
    }
  }
}
