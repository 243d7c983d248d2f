package dev.weir.toolkit.message;

import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.sink.encoded.EncodedTable;
import dev.weir.api.source.Meta;
import java.util.Set;

/**
 * Decides what a broker's sink copies from the source's messages to its own: the {@code forward}
 * setting. It copies only from a source of the same system, and never to an error destination.
 * Immutable.
 *
 * @param <P> the sink's names for the parts of a message, such as its key and headers
 */
public final class Forwarding<P> {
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
    return !ownHeaders.contains(header.name())
        && !EncodingHeaders.describesOldValue(header, format);
  }

  /** A table whose blocks have each row's {@link EncodedBlock#origin}, if any part is forwarded. */
  public Table<EncodedBlock> tableOf(RowFormat.Encoding encoding, boolean takesTombstones) {
    return new EncodedTable(encoding, !parts.isEmpty(), takesTombstones);
  }
}
