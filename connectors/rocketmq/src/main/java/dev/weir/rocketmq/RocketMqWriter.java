package dev.weir.rocketmq;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;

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
import dev.weir.rocketmq.RocketMqSinkSettings.Forwarded;
import dev.weir.rocketmq.SendRequest.OutgoingMessage;
import dev.weir.toolkit.message.BatchProgress;
import dev.weir.toolkit.message.Forwarding;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.rocketmq.client.producer.MessageQueueSelector;
import org.apache.rocketmq.client.producer.selector.SelectMessageQueueByHash;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** The sink during one run. After a failed write, it resends only the rows that were not stored. */
final class RocketMqWriter implements ByteSink.Writer {
  private static final MessageQueueSelector BY_KEY = new SelectMessageQueueByHash();
  private static final int MAX_IN_FLIGHT = 8;

  private final RocketMqSinkSettings settings;
  private final Forwarding<Forwarded> forwarding;
  private final OutgoingMessageFactory messages;
  private final NameServerClient nameServers;
  private final BrokerClient brokers;
  private final boolean hasKeys;
  private final BatchProgress progress = new BatchProgress();
  private List<MessageQueue> queues = List.of();
  private int lastQueue = ThreadLocalRandom.current().nextInt();

  RocketMqWriter(RocketMqSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    Set<Forwarded> parts = new HashSet<>(settings.forward());
    // A key or tag from a field replaces the forwarded one.
    parts.removeIf(part -> part == Forwarded.KEY && settings.key() != null);
    parts.removeIf(part -> part == Forwarded.TAG && settings.tag() != null);
    Set<String> ownHeaders = settings.headers().keySet();
    forwarding = new Forwarding<>(context, RocketMqSource.PREFIX, parts, ownHeaders, format);
    hasKeys = settings.key() != null || forwarding.includes(Forwarded.KEY);
    messages = new OutgoingMessageFactory(settings, forwarding);
    messages.requireFieldsIn(context.recordType());
    nameServers = new NameServerClient(settings, List.of(settings.topic()));
    brokers = new BrokerClient(settings, nameServers);
    try {
      // Checked before the format is opened, which may register a schema for the topic.
      updateQueues(nameServers.refresh());
      brokers.requireLogin(queues.getFirst().getBrokerName());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  @Override
  public Table<EncodedBlock> openFormat(RowFormat format, SinkContext context) {
    var table = forwarding.tableOf(format.openMessages(settings.topic(), context), false);
    messages.requireFieldsIn(table.struct());
    return table;
  }

  @Override
  public void check() {
    updateQueues(nameServers.refreshIfPossible());
    queues.stream().map(MessageQueue::getBrokerName).distinct().forEach(brokers::requireLogin);
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    boolean lastWriteFailed = progress.isUnfinished();
    String idPrefix = OutgoingMessageFactory.idPrefix(token);
    var remaining = progress.begin(token, block, row -> messages.create(block, row, idPrefix));
    try {
      updateQueues(lastWriteFailed ? nameServers.refreshIfPossible() : nameServers.current());
      sendAll(toRequests(remaining));
      return progress.finish();
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.topic());
    }
  }

  @Override
  public String name() {
    return "rocketmq";
  }

  @Override
  public void close() {
    brokers.close();
    nameServers.close();
  }

  /** A sink with keys waits for a broker that is down, since moving a key would break its order. */
  private void updateQueues(TopicRoute route) {
    if (hasKeys) {
      route.requireBrokersOf(queues);
    }
    if (route.writable().isEmpty()) {
      throw Errors.NOT_FOUND
          .because("the topic has no queue that can be written to")
          .with(ErrorField.RESOURCE, settings.topic());
    }
    queues = route.writable();
  }

  private List<SendRequest> toRequests(List<OutgoingMessage> all) {
    int maxBytes = settings.maxMessageSize();
    if (!hasKeys) {
      return SendRequest.split(
          all, maxBytes, () -> queues.get(Math.floorMod(++lastQueue, queues.size())));
    }
    List<SendRequest> requests = new ArrayList<>();
    all.stream()
        .collect(
            groupingBy(each -> BY_KEY.select(queues, each.message(), each.message().getKeys())))
        .forEach((queue, own) -> requests.addAll(SendRequest.split(own, maxBytes, () -> queue)));
    return requests;
  }

  /** Writes to several queues at once. Each has one request in flight, which keeps its order. */
  private void sendAll(List<SendRequest> requests) {
    var unsent =
        requests.stream()
            .collect(groupingBy(SendRequest::queue, toCollection(ArrayDeque::new)))
            .values();
    while (!unsent.isEmpty()) {
      sendFirstOfEach(unsent.stream().limit(MAX_IN_FLIGHT).toList());
      unsent.removeIf(Deque::isEmpty);
    }
  }

  /** Waits for every reply before it throws, so that the next attempt repeats fewer rows. */
  private void sendFirstOfEach(List<ArrayDeque<SendRequest>> unsent) {
    List<WeirException> failures = new ArrayList<>();
    List<CompletableFuture<RemotingCommand>> replies = new ArrayList<>();
    try {
      for (Deque<SendRequest> requests : unsent) {
        SendRequest first = requests.getFirst();
        replies.add(brokers.send(first.queue().getBrokerName(), first.toCommand(), Duration.ZERO));
      }
    } catch (WeirException e) {
      failures.add(e);
    }
    for (int i = 0; i < replies.size(); i++) {
      try {
        handleReplyToFirst(unsent.get(i), RemotingConnection.await(replies.get(i)));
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

  private void handleReplyToFirst(Deque<SendRequest> unsent, RemotingCommand reply) {
    SendRequest request = unsent.removeFirst();
    if (reply.getCode() == ResponseCode.SUCCESS) {
      request.messages().forEach(each -> progress.deliver(each.row()));
    } else if (reply.getCode() != ResponseCode.MESSAGE_ILLEGAL) {
      throw brokers.failure(request.queue().getBrokerName(), reply, RocketMqErrors.SEND_FAILED);
    } else if (request.messages().size() > 1) {
      // The broker has stored none of them. Sending each on its own finds the invalid one.
      for (OutgoingMessage message : request.messages().reversed()) {
        unsent.addFirst(new SendRequest(request.queue(), List.of(message)));
      }
    } else {
      progress.reject(
          request.messages().getFirst().row(),
          Errors.SINK_REJECTED
              .because("the message is too large for the broker")
              .with(ErrorField.SERVER_CODE, reply.getCode())
              .with(ErrorField.MESSAGE, reply.getRemark()));
    }
  }
}
