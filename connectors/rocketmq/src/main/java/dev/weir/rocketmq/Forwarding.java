package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.sink.encoded.ForwardingTable;
import dev.weir.api.source.Meta;
import dev.weir.rocketmq.RocketMqSinkSettings.Forwarded;
import dev.weir.toolkit.message.EncodingHeaders;
import java.util.Set;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageAccessor;
import org.apache.rocketmq.common.message.MessageConst;

/** Passes on the key, tag and user properties of a RocketMQ source's messages. Immutable. */
final class Forwarding {
  private final RocketMqSinkSettings settings;
  private final RowFormat format;
  private final Set<Forwarded> parts;

  Forwarding(RocketMqSinkSettings settings, RowFormat format, SinkContext context) {
    boolean isCopy =
        context.sourceDescription().startsWith(RocketMqSource.PREFIX)
            && !context.isErrorDestination();
    this.settings = settings;
    this.format = format;
    this.parts = isCopy ? settings.forward() : Set.of();
  }

  Table<EncodedBlock> tableOf(RowFormat.Encoding encoding) {
    return parts.isEmpty() ? new EncodedTable(encoding) : new ForwardingTable(encoding, false);
  }

  boolean passesKeys() {
    return parts.contains(Forwarded.KEY) && settings.key() == null;
  }

  /** Leaves out what the sink takes from a field, also where a row lacks that field. */
  void copy(Meta origin, Message message) {
    byte[] key = origin.key();
    if (key != null && passesKeys()) {
      message.setKeys(new String(key, UTF_8));
    }
    for (Meta.Header header : origin.headers()) {
      if (header.value() != null && passes(header)) {
        MessageAccessor.putProperty(message, header.name(), new String(header.value(), UTF_8));
      }
    }
  }

  private boolean passes(Meta.Header header) {
    if (header.name().equals(MessageConst.PROPERTY_TAGS)) {
      return parts.contains(Forwarded.TAG) && settings.tag() == null;
    }
    return parts.contains(Forwarded.HEADERS)
        && Messages.isUserProperty(header.name())
        && !settings.headers().containsKey(header.name())
        && !EncodingHeaders.describesOldValue(header, format);
  }
}
