package dev.weir.api.source;

import dev.weir.api.error.WeirException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One message, line or row of a source, not yet decoded. */
public interface Payload extends Meta {
  /**
   * The bytes between the buffer's position and limit, or null for a tombstone. The buffer has an
   * accessible array, and nobody moves its position or changes its bytes.
   */
  @Nullable ByteBuffer value();

  /** The header or schema at the start of its stream, or null for a self-contained message. */
  default @Nullable Preamble preamble() {
    return null;
  }

  /** The path of the file that it comes from, or null. */
  default @Nullable String file() {
    return null;
  }

  /** A record error found before decoding, such as a line over the size limit. */
  default @Nullable WeirException defect() {
    return null;
  }

  /**
   * True for a change that has a {@link #defect()} only because its row has since been deleted.
   * That is not an error if every sink that takes this change will also apply the delete.
   */
  default boolean isSuperseded() {
    return false;
  }
}
