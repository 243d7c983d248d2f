package dev.weir.kafka;

import static java.lang.System.Logger.Level.WARNING;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.kafka.KafkaSourceSettings.OnOffsetGone;
import dev.weir.kafka.KafkaSourceSettings.Start;
import dev.weir.kafka.KafkaSourceSettings.Until;
import dev.weir.toolkit.source.EndOffsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The state that all readers of one run share. Thread-safe. */
final class KafkaConnection implements SourceConnection {
  private static final System.Logger LOG = System.getLogger(KafkaConnection.class.getName());

  /** The topics that brokers use for themselves. A pattern never matches them. */
  private static final Set<String> INTERNAL_TOPICS =
      Set.of("__consumer_offsets", "__transaction_state", "__share_group_state");

  final KafkaSourceSettings settings;
  final SourceContext context;
  final EndOffsets<TopicPartition> bounds;
  final KnownOffsets known;

  private final UnexplainedFailures unexplained;
  private final @Nullable Pattern pattern;
  private final List<String> topics;

  private final int fetchBytes;

  /** The latest offsets, if a new group starts there, until they are committed. */
  private final Map<TopicPartition, OffsetAndMetadata> firstOffsets = new HashMap<>();

  private @Nullable Admin admin;

  private KafkaConnection(
      KafkaSourceSettings settings, SourceContext context, SliceConsumer consumer) {
    this.settings = settings;
    this.context = context;
    this.unexplained = new UnexplainedFailures(context.workers());
    pattern = settings.pattern() == null ? null : Pattern.compile(settings.pattern());
    topics = pattern == null ? settings.topics() : matching(consumer, pattern);
    Set<TopicPartition> partitions = partitionsOf(consumer, topics);
    context.sinks().forEach(sink -> refuseLoop(sink, consumer.clusterId()));
    Map<TopicPartition, OffsetAndMetadata> committed =
        context.isPreview() ? Map.of() : consumer.existingCommits(partitions);
    known =
        context.isPreview()
            ? KnownOffsets.none()
            : KnownOffsets.load(context.stateDirectory(), consumer.clusterId(), settings.group());
    known.committed(committed);
    if (settings.start() == Start.LATEST
        && committed.isEmpty()
        && !context.isPreview()
        && isNewGroup(partitions)) {
      consumer
          .endOffsets(partitions)
          .forEach((partition, end) -> firstOffsets.put(partition, new OffsetAndMetadata(end)));
      committed = firstOffsets;
    }
    bounds =
        settings.until() == Until.END || context.isPreview()
            ? boundsAtEnds(consumer, partitions, committed)
            : EndOffsets.none();
    fetchBytes = ClientProperties.fetchBytes(context, partitions.size());
  }

  static KafkaConnection open(KafkaSourceSettings settings, SourceContext context) {
    int fetchBytes = ClientProperties.fetchBytes(context, 1);
    try (SliceConsumer consumer = SliceConsumer.create(settings, context, fetchBytes, 0)) {
      return new KafkaConnection(settings, context, consumer);
    } catch (KafkaException | WeirException | OutOfMemoryError e) {
      throw KafkaErrors.translate(e, settings);
    }
  }

  @Override
  public SourceReader openReader(int worker, LaneListener listener) {
    SliceConsumer consumer = SliceConsumer.create(settings, context, fetchBytes, worker);
    try {
      commitFirstOffsets(consumer);
      known.save();
      PartitionAssignment assignment = new PartitionAssignment(this, consumer, listener);
      List<String> required =
          context.isPreview()
              ? assign(consumer, assignment, worker)
              : subscribe(consumer, assignment);
      return new KafkaReader(this, consumer, assignment, required);
    } catch (KafkaException | WeirException e) {
      consumer.close();
      throw readerFailure(e);
    }
  }

  WeirException readerFailure(RuntimeException thrown) {
    return unexplained.escalateIfRepeated(
        KafkaErrors.translate(thrown, settings), System.nanoTime());
  }

  @Override
  public List<String> topics() {
    return topics;
  }

  @Override
  public synchronized void close() {

    if (admin != null) {
      admin.close(Duration.ZERO);
      admin = null;
    }
    known.save();
  }

  /** Detects a loop through other addresses of the same cluster. */
  private void refuseLoop(Sink sink, String clusterId) {
    if (sink instanceof TopicSink kafka
        && settings.includes(kafka.settings().topic())
        && !settings.sharesBrokerWith(kafka.settings())
        && clusterId.equals(TopicAdmin.clusterId(kafka.settings()))) {
      throw Errors.CONFIGURATION_INVALID
          .because(
              "the source would read what is written to "
                  + sink.description()
                  + ", whose brokers are of the same cluster")
          .with(ErrorField.REMEDY, "Write to another topic, or narrow what the source reads.");
    }
  }

  /**
   * Returns true if a group without offsets has never had any. If it has lost them, this throws or
   * warns, because starting at the latest offsets would skip what has arrived since.
   */
  private boolean isNewGroup(Set<TopicPartition> partitions) {
    TopicPartition lost =
        partitions.stream().filter(id -> known.get(id) != null).findFirst().orElse(null);
    if (lost == null) {
      return true;
    }
    if (settings.onOffsetGone() == OnOffsetGone.FAIL) {
      throw KafkaErrors.OFFSET_GONE
          .because("the group has had offsets, which have expired or were deleted")
          .with(ErrorField.LANE, PartitionState.laneOf(lost))
          .with(ErrorField.OFFSET, known.get(lost))
          .with(
              ErrorField.REMEDY,
              "To read all that is left, set on_offset_gone to earliest. To skip it, give the"
                  + " source a new group. Or else set the group's offsets with Kafka's tools.");
    }
    LOG.log(
        WARNING,
        "The group " + settings.group() + " has lost its offsets; reading all that is left");
    return false;
  }

  /**
   * Subscribes, and returns the topics that must keep existing. It requests metadata first, so that
   * opening a reader fails during an outage.
   */
  private List<String> subscribe(SliceConsumer consumer, PartitionAssignment assignment) {
    if (pattern != null && !bounds.isFinite()) {
      var _ = matching(consumer, pattern);
      consumer.subscribe(pattern, assignment);
      return List.of();
    }
    var _ = partitionsOf(consumer, topics);
    consumer.subscribe(topics, assignment);
    return topics;
  }

  /** Gives a preview's first worker all partitions, and the others none. */
  private List<String> assign(SliceConsumer consumer, PartitionAssignment assignment, int worker) {
    Set<TopicPartition> partitions = worker == 0 ? partitionsOf(consumer, topics) : Set.of();
    if (!partitions.isEmpty()) {
      consumer.assign(partitions);
      assignment.onPartitionsAssigned(partitions);
    }
    return topics;
  }

  /**
   * Commits the starting offsets of all partitions before any reader joins. From then on, a
   * partition without an offset is a new one, and a restart cannot skip to a later end.
   */
  private synchronized void commitFirstOffsets(SliceConsumer consumer) {
    if (!firstOffsets.isEmpty() && consumer.existingCommits(firstOffsets.keySet()).isEmpty()) {
      consumer.commitSync(firstOffsets);
    }
    known.committed(firstOffsets);
    firstOffsets.clear();
  }

  /** Created on first use, so a run that always has records to read never starts one. */
  synchronized Admin admin() {
    if (admin == null) {
      admin = ClientProperties.newAdmin(settings);
    }
    return admin;
  }

  private EndOffsets<TopicPartition> boundsAtEnds(
      SliceConsumer consumer,
      Set<TopicPartition> partitions,
      Map<TopicPartition, OffsetAndMetadata> committed) {
    Map<TopicPartition, Long> starts = new HashMap<>(consumer.beginningOffsets(partitions));
    starts.replaceAll(known::startOf);
    committed.forEach((partition, offset) -> starts.put(partition, offset.offset()));
    return EndOffsets.between(
        starts, consumer.endOffsets(partitions), consumer.endOffsets(partitions));
  }

  private static List<String> matching(SliceConsumer consumer, Pattern pattern) {
    List<String> names =
        consumer.listTopics().keySet().stream()
            .filter(name -> !INTERNAL_TOPICS.contains(name) && pattern.matcher(name).matches())
            .sorted()
            .toList();
    if (names.isEmpty()) {
      throw Errors.NOT_FOUND
          .because("no topic that this user may see matches the pattern")
          .with(ErrorField.RESOURCE, pattern);
    }
    return names;
  }

  private static Set<TopicPartition> partitionsOf(SliceConsumer consumer, List<String> topics) {
    Set<TopicPartition> partitions = new HashSet<>();
    for (String topic : topics) {
      List<PartitionInfo> found = consumer.partitionsFor(topic);
      if (found.isEmpty()) {
        throw Errors.NOT_FOUND.because("there is no such topic").with(ErrorField.RESOURCE, topic);
      }
      found.forEach(info -> partitions.add(new TopicPartition(topic, info.partition())));
    }
    return partitions;
  }
}
