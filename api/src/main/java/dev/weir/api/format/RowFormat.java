package dev.weir.api.format;

import dev.weir.api.type.Row;

/** Writes rows as payloads, for sinks that take bytes. An immutable description. */
public interface RowFormat {
  /** An encoder for one thread. */
  Encoder newEncoder();

  /** The usual ending of such files, without the dot. */
  String fileExtension();

  /** Encodes rows one by one. */
  interface Encoder {
    /** One payload, framed so that several can follow each other in a file. */
    byte[] encode(Row row);
  }
}
