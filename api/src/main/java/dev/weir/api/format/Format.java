package dev.weir.api.format;

import dev.weir.api.ConnectorContext;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Framing;
import java.util.List;
import java.util.Map;

/** How payloads are decoded. An immutable description: nothing happens until it is opened. */
public interface Format {
  /**
   * Called by each worker before it reads, and again after a failure. May block.
   *
   * @param topics the source's topics, whose schemas a registry may know
   */
  FormatReader<?> open(List<String> topics, ConnectorContext context);

  /** How a stream of this format is cut into payloads. */
  default Framing framing() {
    throw Errors.CONFIGURATION_INVALID.because(
        "this format needs a source of separate messages, not a stream of bytes");
  }

  /**
   * Gives a payload from an error record what its stream had given it, under the present settings.
   * Never blocks or throws: what cannot be restored then fails to decode.
   *
   * @param stored without a preamble. It has a line if it was cut from a stream of text.
   * @param decodingNotes as {@link InputSchema#decodingNotes()}, and perhaps empty
   */
  default Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return stored;
  }

  /** Whether each record brings its own names, as in JSON, with no header or schema above it. */
  default boolean isSchemaless() {
    return false;
  }

  /** Names the format, such as {@code avro}. It is stored with error records. */
  String name();

  /** The name for a payload with these notes, which differs where a format combines several. */
  default String nameFor(Map<String, String> decodingNotes) {
    return name();
  }
}
