package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.sink.encoded.ForwardingTable;
import dev.weir.api.source.Meta;
import dev.weir.kafka.KafkaSinkSettings.Forwarded;
import dev.weir.kafka.TopicAdmin.Compaction;
import dev.weir.toolkit.message.EncodingHeaders;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides what a sink passes on of a Kafka source's messages. Immutable. */
final class Forwarding {
  private final boolean keys;
  private final boolean headers;
  private final boolean tombstones;
  private final Compaction compaction;
  private final Set<String> ownHeaders;
  private final RowFormat format;

  /** Blocks to ask about the topic. */
  Forwarding(KafkaSinkSettings settings, SinkContext context, RowFormat format) {
    boolean isCopy =
        context.sourceDescription().startsWith(KafkaSource.PREFIX) && !context.isErrorDestination();
    Set<Forwarded> parts = isCopy ? settings.forward() : Set.of();
    keys = parts.contains(Forwarded.KEY) && settings.key() == null;
    headers = parts.contains(Forwarded.HEADERS);
    tombstones = parts.contains(Forwarded.TOMBSTONES) && keys;
    compaction = keys ? TopicAdmin.compactionOf(settings) : Compaction.UNKNOWN;
    ownHeaders = settings.headers().keySet();
    this.format = format;
  }

  Table<EncodedBlock> tableOf(RowFormat.Encoding encoding) {
    return keys || headers ? new ForwardingTable(encoding, tombstones) : new EncodedTable(encoding);
  }

  /** Whether a message may take the place of an earlier one with the key that it was given. */
  boolean replacesByKey() {
    return keys && compaction != Compaction.OFF;
  }

  /** Throws a record error if the topic needs a key, and the message has none. */
  byte @Nullable [] keyOf(Meta origin) {
    byte[] key = keys ? origin.key() : null;
    if (key == null && compaction == Compaction.ON) {
      throw Errors.SINK_REJECTED
          .because("the topic is compacted, and the message has no key")
          .with(ErrorField.REMEDY, "Name the field that gives the key, with the sink's key.");
    }
    return key;
  }

  List<Meta.Header> headersOf(Meta origin) {
    return headers ? origin.headers().stream().filter(this::isForwarded).toList() : List.of();
  }

  private boolean isForwarded(Meta.Header header) {
    return !ownHeaders.contains(header.name())
        && !EncodingHeaders.describesOldValue(header, format)
        && (keys || !EncodingHeaders.describesKey(header));
  }
}
