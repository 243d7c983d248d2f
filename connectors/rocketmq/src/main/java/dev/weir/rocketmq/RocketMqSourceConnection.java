package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.WARNING;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.rocketmq.RocketMqSourceSettings.OnOffsetGone;
import dev.weir.rocketmq.RocketMqSourceSettings.Start;
import dev.weir.rocketmq.RocketMqSourceSettings.Until;
import dev.weir.toolkit.source.EndOffsets;
import dev.weir.toolkit.source.NothingToRead;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * The source during one run, and what its readers share. Connecting changes nothing on the brokers;
 * opening a reader does. Thread-safe.
 */
final class RocketMqSourceConnection implements SourceConnection {
  private static final System.Logger LOG = System.getLogger("dev.weir.rocketmq");

  final RocketMqSourceSettings settings;
  final SourceContext context;
  final NameServerClient nameServers;
  final EndOffsets<MessageQueue> bounds;
  final String clientIdPrefix;
  final List<MessageQueue> queuesAtStart;

  /** The offsets at which a new group starts. Empty unless it starts at the latest. */
  final Map<MessageQueue, Long> latestStarts = new HashMap<>();

  /** The queues that are assigned to one of this run's readers. */
  final Set<MessageQueue> claimed = ConcurrentHashMap.newKeySet();

  private boolean mustCommitStart;

  RocketMqSourceConnection(RocketMqSourceSettings settings, SourceContext context) {
    this.settings = settings;
    this.context = context;
    clientIdPrefix = "weir-" + context.pipeline() + "-" + UUID.randomUUID();
    mustCommitStart = settings.start() == Start.LATEST && !context.isPreview();
    nameServers = new NameServerClient(settings, settings.topics());
    try (BrokerClient brokers = new BrokerClient(settings, nameServers)) {
      queuesAtStart = readableQueues();
      OffsetClient offsets = new OffsetClient(brokers, settings.group());
      Map<MessageQueue, Long> starts =
          context.isPreview() ? new HashMap<>() : offsets.committedBeforeJoining(queuesAtStart);
      if (mustCommitStart && starts.isEmpty() && isNewGroup()) {
        latestStarts.putAll(offsets.ends(queuesAtStart));
      }
      queuesAtStart.forEach(
          queue -> starts.putIfAbsent(queue, latestStarts.getOrDefault(queue, 0L)));
      bounds =
          settings.until() == Until.END || context.isPreview()
              ? EndOffsets.between(starts, offsets.ends(queuesAtStart), offsets.ends(queuesAtStart))
              : EndOffsets.none();
    } catch (RuntimeException e) {
      nameServers.close();
      throw e;
    }
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    if (context.isPreview() && worker > 0) {
      return new NothingToRead();
    }
    nameServers.refreshIfPossible();
    commitStart(worker);
    return new RocketMqReader(this, worker, listener);
  }

  @Override
  public List<String> topics() {
    return settings.topics();
  }

  @Override
  public void close() {
    nameServers.close();
  }

  /** An endless run goes on with the brokers that are up. A finite one needs them all. */
  TopicRoute route() {
    TopicRoute route = nameServers.current();
    if (bounds.isFinite()) {
      route.requireBrokersOf(queuesAtStart);
    }
    return route;
  }

  private List<MessageQueue> readableQueues() {
    List<MessageQueue> queues = nameServers.refresh().readable();
    for (String topic : settings.topics()) {
      if (queues.stream().noneMatch(queue -> queue.getTopic().equals(topic))) {
        throw Errors.NOT_FOUND
            .because("the topic has no queue that can be read")
            .with(ErrorField.RESOURCE, topic);
      }
    }
    return queues;
  }

  /** Tells a new group from one that has lost its offsets, which must not skip its backlog. */
  private boolean isNewGroup() {
    if (!new GroupFile(context.stateDirectory(), settings).hasStarted()) {
      return true;
    }
    if (settings.onOffsetGone() == OnOffsetGone.FAIL) {
      throw RocketMqErrors.OFFSET_ILLEGAL
          .because("the brokers no longer have the offsets that this pipeline has committed")
          .with(ErrorField.RESOURCE, "group " + settings.group())
          .with(
              ErrorField.REMEDY,
              "To read all that the topics hold, set on_offset_gone to earliest. To skip it, use a new group.");
    }
    LOG.log(WARNING, "The offsets of {0} are gone; going on from the earliest", settings.group());
    return false;
  }

  /**
   * With {@code start: latest}, commits the start of every queue before any reader starts. From
   * then on a queue without an offset is a new one, and no restart can jump to a later end.
   */
  private synchronized void commitStart(int worker) {
    if (!mustCommitStart) {
      return;
    }
    if (!latestStarts.isEmpty()) {
      try (BrokerClient brokers = new BrokerClient(settings, nameServers)) {
        OffsetClient offsets = new OffsetClient(brokers, settings.group());
        Map<MessageQueue, Long> starts = new HashMap<>(latestStarts);
        starts.keySet().removeAll(offsets.committedBeforeJoining(starts.keySet()).keySet());
        // A broker takes no offsets for a group until a heartbeat has created it.
        new GroupMember(this, brokers, worker).heartbeat();
        offsets.commit(starts);
      }
    }
    new GroupFile(context.stateDirectory(), settings).saveStarted();
    mustCommitStart = false;
  }
}
