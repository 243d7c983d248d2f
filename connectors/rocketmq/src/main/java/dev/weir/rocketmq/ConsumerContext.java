package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.WARNING;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.SourceContext;
import dev.weir.rocketmq.RocketMqSourceSettings.OnOffsetGone;
import dev.weir.rocketmq.RocketMqSourceSettings.Start;
import dev.weir.rocketmq.RocketMqSourceSettings.Until;
import dev.weir.toolkit.source.Bounds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.common.message.MessageQueue;

/**
 * What the readers of one run share. Thread-safe.
 *
 * @param clientIdPrefix how each reader's client id begins
 * @param queues the queues that the topics had at the start
 * @param latestStarts the offsets at which a new group starts; empty unless it starts at the latest
 * @param claimedQueues the queues that are assigned to one of the readers
 */
record ConsumerContext(
    RocketMqSourceSettings settings,
    SourceContext context,
    NameServerClient nameServers,
    String clientIdPrefix,
    List<MessageQueue> queues,
    Map<MessageQueue, Long> latestStarts,
    Bounds<MessageQueue> bounds,
    Set<MessageQueue> claimedQueues) {

  private static final System.Logger LOG = System.getLogger(ConsumerContext.class.getName());

  static ConsumerContext create(
      RocketMqSourceSettings settings,
      SourceContext context,
      NameServerClient nameServers,
      OffsetClient offsets) {
    List<MessageQueue> queues = nameServers.refresh().readable();
    for (String topic : settings.topics()) {
      if (queues.stream().noneMatch(queue -> queue.getTopic().equals(topic))) {
        throw Errors.NOT_FOUND
            .because("the topic has no queue that can be read")
            .with(ErrorField.RESOURCE, topic);
      }
    }
    boolean isPreview = context.isPreview();
    Map<MessageQueue, Long> starts =
        isPreview ? new HashMap<>() : offsets.committedBeforeJoining(queues);
    Map<MessageQueue, Long> latestStarts =
        settings.start() == Start.LATEST
                && starts.isEmpty()
                && !isPreview
                && isNewGroup(settings, context)
            ? offsets.ends(queues)
            : Map.of();
    queues.forEach(queue -> starts.putIfAbsent(queue, latestStarts.getOrDefault(queue, 0L)));
    Bounds<MessageQueue> bounds =
        settings.until() == Until.END || isPreview
            ? Bounds.between(starts, offsets.ends(queues), offsets.ends(queues))
            : Bounds.none();
    String clientIdPrefix = "weir-" + context.pipeline() + "-" + UUID.randomUUID();
    return new ConsumerContext(
        settings,
        context,
        nameServers,
        clientIdPrefix,
        queues,
        latestStarts,
        bounds,
        ConcurrentHashMap.newKeySet());
  }

  /** Tells a new group from one that has lost its offsets, which must not skip its backlog. */
  private static boolean isNewGroup(RocketMqSourceSettings settings, SourceContext context) {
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

  /** An endless run goes on with the brokers that are up. A finite one needs them all. */
  TopicRoute route() {
    TopicRoute route = nameServers.current();
    if (bounds.isFinite()) {
      route.requireBrokersOf(queues);
    }
    return route;
  }

  /** The tags in the syntax of a subscription. */
  String tagExpression() {
    return settings.tags().isEmpty() ? "*" : String.join("||", settings.tags());
  }
}
