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
 * @param id begins the name of each of them in the group
 * @param queues those that were there at the start
 * @param latestStarts where a new group starts; empty unless that is at the latest
 * @param claimed the queues that one of them holds
 */
record Run(
    RocketMqSourceSettings settings,
    SourceContext context,
    Routes routes,
    String id,
    List<MessageQueue> queues,
    Map<MessageQueue, Long> latestStarts,
    Bounds<MessageQueue> bounds,
    Set<MessageQueue> claimed) {

  private static final System.Logger LOG = System.getLogger(Run.class.getName());

  static Run plan(
      RocketMqSourceSettings settings, SourceContext context, Routes routes, Offsets offsets) {
    List<MessageQueue> queues = routes.refresh().readable();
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
    String id = "weir-" + context.pipeline() + "-" + UUID.randomUUID();
    return new Run(
        settings, context, routes, id, queues, latestStarts, bounds, ConcurrentHashMap.newKeySet());
  }

  /** For a group without offsets. One that has lost them must not skip what has come since. */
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
  Route route() {
    Route route = routes.current();
    if (bounds.isFinite()) {
      route.requireBrokersOf(queues);
    }
    return route;
  }

  /** The tags as a subscription spells them. */
  String tagExpression() {
    return settings.tags().isEmpty() ? "*" : String.join("||", settings.tags());
  }
}
