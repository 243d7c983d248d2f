package dev.weir.rocketmq;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.rocketmq.Messages.Outgoing;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.rocketmq.client.producer.MessageQueueSelector;
import org.apache.rocketmq.client.producer.selector.SelectMessageQueueByHash;
import org.apache.rocketmq.common.message.MessageQueue;
import org.jspecify.annotations.Nullable;

/** Writes one block at a time, and remembers what got through of one that failed. */
final class TopicWriter implements SinkConnection<EncodedBlock>, Replica<EncodedBlock> {
  private static final MessageQueueSelector BY_KEY = new SelectMessageQueueByHash();

  private final RocketMqSinkSettings settings;
  private final Messages messages;
  private final Routes routes;
  private final Brokers brokers;
  private final Table<EncodedBlock> table;
  private final boolean hasKeys;

  /** The rows of the block of {@link #failedToken} that need not be sent again. */
  private final BitSet delivered = new BitSet();

  private @Nullable String failedToken;
  private List<MessageQueue> queues = List.of();

  /** Counts the parcels without keys, which go to each queue in turn. */
  private int turn = ThreadLocalRandom.current().nextInt();

  TopicWriter(RocketMqSinkSettings settings, RowFormat format, SinkContext context) {
    this.settings = settings;
    Forwarding forwarding = new Forwarding(settings, format, context);
    hasKeys = settings.key() != null || forwarding.passesKeys();
    messages = new Messages(settings, forwarding);
    messages.requireFieldsIn(context.recordType());
    routes = new Routes(settings, List.of(settings.topic()));
    brokers = new Brokers(settings, routes, () -> {});
    try {
      // Before the format opens, which may register a schema for the topic.
      follow(routes.refresh());
      brokers.requireLogin(queues.getFirst().getBrokerName());
      table = forwarding.tableOf(format.openMessages(settings.topic(), context));
      messages.requireFieldsIn(table.struct());
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Asks each broker that a write may go to, so that an outage shows with nothing to write. */
  @Override
  public synchronized Table<EncodedBlock> describe() {
    follow(routes.refreshIfPossible());
    queues.stream().map(MessageQueue::getBrokerName).distinct().forEach(brokers::requireLogin);
    return table;
  }

  @Override
  public List<List<Replica<EncodedBlock>>> shards() {
    return List.of(List.of(this));
  }

  @Override
  public String name() {
    return "rocketmq";
  }

  @Override
  public synchronized WriteResult write(EncodedBlock block, String token) {
    boolean routeIsInDoubt = failedToken != null;
    if (!token.equals(failedToken)) {
      delivered.clear();
    }
    failedToken = token;
    try {
      follow(routeIsInDoubt ? routes.refreshIfPossible() : routes.current());
      WriteResult result = pack(block, Messages.idPrefix(token)).send();
      failedToken = null;
      return result;
    } catch (WeirException e) {
      throw e.with(ErrorField.RESOURCE, settings.topic());
    }
  }

  @Override
  public void close() {
    brokers.close();
    routes.close();
  }

  /** Keys wait for a broker that is down: in other queues they would overtake what it holds. */
  private void follow(Route route) {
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

  private Shipment pack(EncodedBlock block, String idPrefix) {
    Shipment shipment = new Shipment(brokers, settings.maxMessageSize(), delivered);
    for (int row = 0; row < block.rowCount(); row++) {
      if (!delivered.get(row)) {
        try {
          place(messages.of(block, row, idPrefix), shipment);
        } catch (WeirException e) {
          shipment.reject(row, e);
        }
      }
    }
    return shipment;
  }

  private void place(Outgoing outgoing, Shipment shipment) {
    if (hasKeys) {
      MessageQueue queue = BY_KEY.select(queues, outgoing.message(), outgoing.message().getKeys());
      if (!shipment.offer(queue, outgoing)) {
        shipment.startParcel(queue, outgoing);
      }
    } else if (!shipment.offer(queues.get(Math.floorMod(turn, queues.size())), outgoing)) {
      shipment.startParcel(queues.get(Math.floorMod(++turn, queues.size())), outgoing);
    }
  }
}
