package dev.weir.rocketmq;

import static java.util.stream.Collectors.groupingBy;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.ByteSink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.rocketmq.RocketMqSinkSettings.Forwarded;
import dev.weir.toolkit.message.Forwarding;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.rocketmq.client.producer.MessageQueueSelector;
import org.apache.rocketmq.client.producer.selector.SelectMessageQueueByHash;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/** The sink during one run. After a failed write, it resends only the rows that were not stored. */
final class RocketMqWriter implements ByteSink.Writer {
  private static final MessageQueueSelector BY_KEY = new SelectMessageQueueByHash();

  private final RocketMqSinkSettings settings;
  private final Forwarding<Forwarded> forwarding;
  private final OutgoingMessageFactory messages;
  private final NameServerClient nameServers;
  private final BrokerClient brokers;
  private final boolean hasKeys;

  /** The rows of the batch of {@link #failedToken} that need not be sent again. */
  private final BitSet delivered = new BitSet();

  private @Nullable String failedToken;
  private List<MessageQueue> queues = List.of();
  private int roundRobin = ThreadLocalRandom.current().nextInt();

  RocketMqWriter(RocketMqSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    forwarding =
        new Forwarding<>(
            context,
            RocketMqSource.PREFIX,
            settings.forwardedParts(),
            settings.headers().keySet(),
            format);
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
    boolean lastWriteFailed = failedToken != null;
    if (!token.equals(failedToken)) {
      delivered.clear();
    }
    failedToken = token;
    try {
      updateQueues(lastWriteFailed ? nameServers.refreshIfPossible() : nameServers.current());
      WriteResult result = prepare(block, OutgoingMessageFactory.idPrefix(token)).run();
      failedToken = null;
      return result;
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

  private SendAttempt prepare(EncodedBlock block, String idPrefix) {
    SendAttempt attempt = new SendAttempt(brokers, delivered);
    List<OutgoingMessage> remaining = new ArrayList<>();
    for (int row = 0; row < block.rowCount(); row++) {
      if (!delivered.get(row)) {
        try {
          remaining.add(messages.create(block, row, idPrefix));
        } catch (WeirException e) {
          attempt.reject(row, e);
        }
      }
    }
    if (hasKeys) {
      remaining.stream()
          .collect(
              groupingBy(each -> BY_KEY.select(queues, each.message(), each.message().getKeys())))
          .forEach((queue, own) -> split(own).forEach(part -> attempt.add(queue, part)));
    } else {
      for (List<OutgoingMessage> part : split(remaining)) {
        attempt.add(queues.get(Math.floorMod(++roundRobin, queues.size())), part);
      }
    }
    return attempt;
  }

  private List<List<OutgoingMessage>> split(List<OutgoingMessage> all) {
    return SendRequest.split(all, settings.maxMessageSize());
  }
}
