package dev.weir.api.format;

import java.util.Optional;
import java.util.function.Function;

/** A source that knows the format of its payloads, so that a pipeline file need not name one. */
public interface FormatProvider {
  /**
   * The format for a pipeline file that names none. Empty if the source cannot tell.
   *
   * @param readerFor gives the format of files with an extension, with its default settings
   */
  Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor);

  /** Whether no other format can decode the payloads, so that a pipeline file may not name one. */
  default boolean isFormatFixed() {
    return false;
  }
}
