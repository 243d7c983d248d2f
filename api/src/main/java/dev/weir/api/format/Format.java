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
   * Prepares an error record's payload for replay: rebuilds its preamble, such as a CSV header,
   * from the notes and the present settings. Never blocks or throws; a payload that cannot be
   * restored fails later, when it is decoded.
   *
   * @param stored without a preamble. It has a line if it was cut from a stream of text.
   * @param decodingNotes as {@link InputSchema#decodingNotes()}, and perhaps empty
   */
  default Framing.Frame restore(Framing.Frame stored, Map<String, String> decodingNotes) {
    return stored;
  }

  /** Whether each record carries its own field names, as in JSON, with no header or schema. */
  default boolean isSchemaless() {
    return false;
  }

  /** Names the format, such as {@code avro}. It is stored with error records. */
  String name();

  /**
   * For a format that combines several: the name of the one that decoded a payload with these
   * notes.
   */
  default String nameFor(Map<String, String> decodingNotes) {
    return name();
  }
}
