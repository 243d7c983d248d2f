package dev.weir.kafka;

import dev.weir.api.source.SourceContext;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/** A consumer that returns slices of its buffers, and whose polls have a byte limit. */
final class SliceConsumer extends KafkaConsumer<ByteBuffer, ByteBuffer> {
  private static final System.Logger LOG = System.getLogger(SliceConsumer.class.getName());
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);
  private static final int POLLS_PER_BUDGET = 4;

  private final Slices slices;

  private SliceConsumer(Map<String, Object> properties, Slices slices) {
    super(properties, slices, slices);
    this.slices = slices;
  }

  static SliceConsumer create(
      KafkaSourceSettings settings, SourceContext context, int fetchBytes, int worker) {
    Map<String, Object> properties = ClientProperties.forConsumer(settings, fetchBytes, worker);
    if (context.isPreview()) {
      // Without a group, the client cannot join one or commit to it.
      properties.remove("group.id");
    }
    Slices slices = new Slices(context.workerBudgetBytes() / POLLS_PER_BUDGET);
    return ClientProperties.create(() -> new SliceConsumer(properties, slices));
  }

  @Override
  public ConsumerRecords<ByteBuffer, ByteBuffer> poll(Duration timeout) {
    try {
      return super.poll(timeout);
    } finally {
      slices.reset();
    }
  }

  /**
   * The partitions' positions after the poll that returned {@code records}. They include partitions
   * that advanced only over transaction markers or aborted records, and may include others.
   */
  Map<TopicPartition, OffsetAndMetadata> nextOffsets(
      ConsumerRecords<ByteBuffer, ByteBuffer> records) {
    if (ClientVersion.HAS_NEXT_OFFSETS) {
      return records.nextOffsets();
    }
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
    for (TopicPartition id : assignment()) {
      try {
        next.put(id, new OffsetAndMetadata(position(id, Duration.ZERO)));
      } catch (TimeoutException _) {
        // The client is checking its position with a new leader.
        if (!records.records(id).isEmpty()) {
          next.put(id, new OffsetAndMetadata(records.records(id).getLast().offset() + 1));
        }
      }
    }
    return next;
  }

  /** The cluster's id, which is known once any request has been answered. */
  String clusterId() {
    return slices.clusterId;
  }

  /** The group's offsets, with no entry for a partition that has none. */
  Map<TopicPartition, OffsetAndMetadata> existingCommits(Set<TopicPartition> partitions) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>(committed(partitions));
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }

  /** Leaves the group if the broker answers soon, and never throws. */
  @Override
  public void close() {
    try {
      ClientVersion.close(this, CLOSE_TIMEOUT);
    } catch (KafkaException e) {
      LOG.log(System.Logger.Level.DEBUG, "Closing a consumer failed: {0}", e.getClass().getName());
    }
  }

  /**
   * The client limits fetches by their compressed size and polls by their count of records, so
   * nothing limits what a poll expands to. But when a deserializer throws, the client returns the
   * records that it has so far, and offers the refused one again in the next poll.
   */
  private static final class Slices implements Deserializer<ByteBuffer>, ClusterResourceListener {
    private final long limitBytes;
    private long heldBytes;
    private byte @Nullable [] latest;
    private volatile String clusterId = "";

    Slices(long limitBytes) {
      this.limitBytes = limitBytes;
    }

    @Override
    @SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"}) // What the slice pins.
    public ByteBuffer deserialize(String topic, Headers headers, ByteBuffer slice) {
      byte[] array = slice.array();
      if (array != latest) {
        if (heldBytes > limitBytes) {
          throw new SerializationException("This poll is full; the next one goes on from here");
        }
        heldBytes += array.length;
        latest = array;
      }
      return slice;
    }

    @Override
    public ByteBuffer deserialize(String topic, byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    }

    /** A consumer gives its cluster's id only to deserializers and other plug-ins. */
    @Override
    public void onUpdate(ClusterResource cluster) {
      clusterId = String.valueOf(cluster.clusterId());
    }

    void reset() {
      heldBytes = 0;
      latest = null;
    }
  }
}
