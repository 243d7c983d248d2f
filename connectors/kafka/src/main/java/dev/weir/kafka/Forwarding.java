package dev.weir.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides what a sink passes on of a Kafka source's messages. Immutable. */
final class Forwarding {
  // Header names in lower case, as Confluent, Apicurio, Cloudera, Spring and CloudEvents use them.
  private static final Pattern OF_KEY_ENCODING =
      Pattern.compile("__key_schema_id|apicurio\\.key\\..*|key\\.schema\\.version\\.id");
  private static final Pattern OF_VALUE_ENCODING =
      Pattern.compile(
          "__value_schema_id|apicurio\\.value\\..*|value\\.schema\\.version\\.id|ce_dataschema"
              + "|content[-_]?(encoding|length|md5)");
  private static final Pattern MEDIA_TYPE = Pattern.compile("(ce_data)?content[-_]?type");

  private final boolean keys;
  private final boolean headers;
  private final boolean tombstones;
  private final Compaction compaction;
  private final Set<String> ownHeaders;
  private final String formatName;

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
    formatName = format.fileExtension().replace("jsonl", "json").replace("txt", "text/plain");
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
    return headers ? origin.headers().stream().filter(this::holdsForCopy).toList() : List.of();
  }

  /** The value has been encoded anew, so what described the old one would mislead its readers. */
  private boolean holdsForCopy(Meta.Header header) {
    String name = header.name().toLowerCase(Locale.ROOT);
    if (ownHeaders.contains(header.name()) || OF_VALUE_ENCODING.matcher(name).matches()) {
      return false;
    }
    if (MEDIA_TYPE.matcher(name).matches()) {
      return header.value() != null
          && new String(header.value(), UTF_8).toLowerCase(Locale.ROOT).contains(formatName);
    }
    return keys || !OF_KEY_ENCODING.matcher(name).matches();
  }
}
