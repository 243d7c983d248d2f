package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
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
 * One attempt to write a batch. It sends each queue's requests one at a time, which keeps their
 * order, and writes to several queues at once.
 */
final class SendAttempt {
  private static final int MAX_IN_FLIGHT = 8;

  private final BrokerClient brokers;
  private final BitSet delivered;
  private final Map<MessageQueue, Deque<SendRequest>> unsent = new LinkedHashMap<>();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  /** The row of each message that the broker answers with SEND_OK is added to {@code delivered}. */
  SendAttempt(BrokerClient brokers, BitSet delivered) {
    this.brokers = brokers;
    this.delivered = delivered;
  }

  void add(MessageQueue queue, List<OutgoingMessage> messages) {
    unsent.computeIfAbsent(queue, _ -> new ArrayDeque<>()).add(new SendRequest(queue, messages));
  }

  void reject(int row, WeirException cause) {
    rejected.put(row, cause);
  }

  WriteResult run() {
    while (!unsent.isEmpty()) {
      sendTogether(unsent.values().stream().limit(MAX_IN_FLIGHT).map(Deque::remove).toList());
      unsent.values().removeIf(Deque::isEmpty);
    }
    return new WriteResult.RowsRejected(Map.copyOf(rejected));
  }

  /**
   * Waits for every reply before it throws, so that the next attempt repeats as little as it can.
   */
  private void sendTogether(List<SendRequest> requests) {
    List<WeirException> failures = new ArrayList<>();
    List<PendingReply> replies = new ArrayList<>();
    try {
      for (SendRequest request : requests) {
        replies.add(brokers.send(request.queue().getBrokerName(), request.toCommand()));
      }
    } catch (WeirException e) {
      failures.add(e);
    }
    for (int i = 0; i < replies.size(); i++) {
      try {
        handleReply(requests.get(i), replies.get(i).await());
      } catch (WeirException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      // A fatal failure comes first, or the engine would repeat that request along with the others.
      throw failures.stream()
          .filter(failure -> failure.failureClass() == FailureClass.FATAL)
          .findFirst()
          .orElse(failures.getFirst());
    }
  }

  private void handleReply(SendRequest request, RemotingCommand reply) {
    switch (reply.getCode()) {
      case ResponseCode.SUCCESS -> request.messages().forEach(each -> delivered.set(each.row()));
      case ResponseCode.MESSAGE_ILLEGAL -> isolateInvalidMessage(request, reply);
      default ->
          throw brokers.failure(request.queue().getBrokerName(), reply, RocketMqErrors.SEND_FAILED);
    }
  }

  /** The broker has stored none of the request's messages, so each is sent again on its own. */
  private void isolateInvalidMessage(SendRequest request, RemotingCommand reply) {
    if (request.messages().size() == 1) {
      reject(
          request.messages().getFirst().row(),
          Errors.SINK_REJECTED
              .because("the message is too large for the broker")
              .with(ErrorField.SERVER_CODE, reply.getCode())
              .with(ErrorField.MESSAGE, reply.getRemark()));
      return;
    }
    Deque<SendRequest> requests = requireNonNull(unsent.get(request.queue()));
    for (OutgoingMessage message : request.messages().reversed()) {
      requests.addFirst(new SendRequest(request.queue(), List.of(message)));
    }
  }
}
