package dev.weir.api.source;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record's metadata: where it came from, and its key and headers. */
public interface Meta {
  Lane lane();

  /** The position in the lane. A reader that resumes at this offset gives this payload first. */
  long offset();

  /** The line on which the payload starts, counted from 1, or 0 if the source has no lines. */
  default long line() {
    return 0;
  }

  default @Nullable Instant timestamp() {
    return null;
  }

  default byte @Nullable [] key() {
    return null;
  }

  default List<Header> headers() {
    return List.of();
  }

  /** The value of the last header of this name; null if there is none, or it has no value. */
  default byte @Nullable [] header(String name) {
    byte[] value = null;
    for (Header header : headers()) {
      value = header.name().equals(name) ? header.value() : value;
    }
    return value;
  }

  /** What happened to the row: set on every payload of a {@link Source#isChangeStream()}. */
  default @Nullable Change change() {
    return null;
  }

  /** A header of a message. Names may repeat. */
  record Header(String name, byte @Nullable [] value) {}
}
