package dev.weir.rocketmq;

import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.rocketmq.RocketMqSourceSettings.Start;
import dev.weir.toolkit.source.NothingToRead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.rocketmq.common.message.MessageQueue;

/** The source during one run. Connecting changes nothing on the brokers; opening a reader does. */
final class RocketMqConnection implements SourceConnection {
  private final ConsumerContext consumer;
  private boolean startIsCommitted;

  RocketMqConnection(RocketMqSourceSettings settings, SourceContext context) {
    NameServerClient nameServers = new NameServerClient(settings, settings.topics());
    try (BrokerClient brokers = new BrokerClient(settings, nameServers)) {
      consumer =
          ConsumerContext.create(
              settings, context, nameServers, new OffsetClient(brokers, settings.group()));
    } catch (RuntimeException e) {
      nameServers.close();
      throw e;
    }
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    if (consumer.context().isPreview() && worker > 0) {
      return new NothingToRead();
    }
    consumer.nameServers().refreshIfPossible();
    commitStart(worker);
    return new RocketMqReader(consumer, worker, listener);
  }

  @Override
  public List<String> topics() {
    return consumer.settings().topics();
  }

  @Override
  public void close() {
    consumer.nameServers().close();
  }

  /**
   * Commits the start of every queue before any reader starts. From then on a queue without an
   * offset is a new one, and no restart can jump to a later end.
   */
  private synchronized void commitStart(int worker) {
    if (startIsCommitted
        || consumer.settings().start() != Start.LATEST
        || consumer.context().isPreview()) {
      return;
    }
    if (!consumer.latestStarts().isEmpty()) {
      try (BrokerClient brokers = new BrokerClient(consumer.settings(), consumer.nameServers())) {
        OffsetClient offsets = new OffsetClient(brokers, consumer.settings().group());
        Map<MessageQueue, Long> starts = new HashMap<>(consumer.latestStarts());
        starts.keySet().removeAll(offsets.committedBeforeJoining(starts.keySet()).keySet());
        // A broker takes no offsets for a group until a heartbeat has created it.
        new GroupMember(consumer, brokers, worker).heartbeat(consumer.route());
        offsets.commit(starts);
      }
    }
    new GroupFile(consumer.context().stateDirectory(), consumer.settings()).saveStarted();
    startIsCommitted = true;
  }
}
