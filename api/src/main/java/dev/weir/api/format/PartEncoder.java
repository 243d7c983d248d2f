package dev.weir.api.format;

import dev.weir.api.type.Row;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a row from its parts, as a fused pipeline has them, to the very bytes that the format's
 * {@link RowFormat.Encoder} gives for the whole row. Each value of a row or a struct follows its
 * name. A row may be abandoned at any point. One worker calls it, and it never blocks.
 */
public interface PartEncoder {

  /** An encoding that takes any row as it is, and also in parts. */
  interface Factory extends RowFormat.Encoding {
    PartEncoder newPartEncoder(OutputBuffer out);

    /** The row that these bytes stand for, with the types that the format has. May be slow. */
    Row decode(ByteBuffer row);
  }

  void beginRow();

  void endRow();

  void beginStruct();

  void endStruct();

  void beginList();

  void endList();

  /** Prepares a name that is written for many rows. */
  Runnable nameWriter(String name);

  /** The bytes are valid UTF-8, as are those of a text. */
  void writeName(byte[] utf8, int start, int length);

  void writeText(byte[] utf8, int start, int length);

  /** The scale is not negative, and is 0 for an integer. */
  void writeNumber(long digits, int scale);

  void writePlain(@Nullable Object value);
}
