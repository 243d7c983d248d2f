package dev.weir.toolkit.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.source.Meta;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides what a broker's sink copies from the source's messages to its own: the {@code forward}
 * setting. It copies only from a source of the same system, and never to an error destination.
 * Immutable.
 *
 * @param <P> the sink's names for the parts of a message, such as its key and headers
 */
public final class Forwarding<P> {
  // The headers that describe an encoding, as Confluent, Apicurio, Cloudera, Spring and CloudEvents
  // name them. On a re-encoded copy they would mislead its consumers.
  private static final Pattern OF_KEY =
      names("__key_schema_id|apicurio\\.key\\..*|key\\.schema\\.version\\.id");
  private static final Pattern OF_VALUE =
      names(
          "__value_schema_id|apicurio\\.value\\..*|value\\.schema\\.version\\.id|ce_dataschema"
              + "|content[-_]?(encoding|length|md5)");
  private static final Pattern MEDIA_TYPE = names("(ce_data)?content[-_]?type");

  private final Set<P> parts;
  private final Set<String> ownHeaders;
  private final RowFormat format;

  /**
   * @param sourcePrefix how the description of this system's source starts, such as {@code kafka:}
   * @param parts the setting, less any part that the sink takes from a field of the row
   * @param ownHeaders the names of the headers that the sink takes from fields of the row
   */
  public Forwarding(
      SinkContext context,
      String sourcePrefix,
      Set<P> parts,
      Set<String> ownHeaders,
      RowFormat format) {
    boolean applies =
        context.sourceDescription().startsWith(sourcePrefix) && !context.isErrorDestination();
    this.parts = applies ? Set.copyOf(parts) : Set.of();
    this.ownHeaders = ownHeaders;
    this.format = format;
  }

  public boolean includes(P part) {
    return parts.contains(part);
  }

  /**
   * Whether a sink that forwards headers copies this one. It does not if it sets that header
   * itself, or if the header describes an encoding that the value no longer has.
   */
  public boolean keeps(Meta.Header header) {
    return !ownHeaders.contains(header.name()) && !describesOldValue(header);
  }

  public static boolean describesKey(Meta.Header header) {
    return OF_KEY.matcher(header.name()).matches();
  }

  /** A table whose blocks have each row's {@link EncodedBlock#origin}, if any part is forwarded. */
  public Table<EncodedBlock> tableOf(RowFormat.Encoding encoding, boolean takesTombstones) {
    return new EncodedTable(encoding, !parts.isEmpty(), takesTombstones);
  }

  private boolean describesOldValue(Meta.Header header) {
    if (!MEDIA_TYPE.matcher(header.name()).matches()) {
      return OF_VALUE.matcher(header.name()).matches();
    }
    String wordInMediaType =
        switch (format.fileExtension()) {
          case "jsonl" -> "json";
          case "txt" -> "text/plain";
          case String extension -> extension;
        };
    return header.value() == null
        || !new String(header.value(), UTF_8).toLowerCase(Locale.ROOT).contains(wordInMediaType);
  }

  private static Pattern names(String alternatives) {
    return Pattern.compile(alternatives, Pattern.CASE_INSENSITIVE);
  }
}
