package dev.weir.api.format;

import dev.weir.api.sink.SinkContext;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;

/**
 * Writes rows, for sinks that take bytes. An immutable description: a sink opens it once for each
 * run, on an I/O thread, where it may block. {@link SinkContext#recordType()} may be open and name
 * no field at all, and a {@linkplain SinkContext#isCheck() check} changes nothing anywhere.
 */
public interface RowFormat {
  /** For files and standard output. Each row has its line ending, if the format has lines. */
  Layout openStream(SinkContext context);

  /** For a topic. Each row is a whole message, without a line ending. */
  Encoding openMessages(String topic, SinkContext context);

  /** The usual ending of such files, without the dot. */
  String fileExtension();

  /** Appends rows to one buffer, on one worker thread; never blocks. */
  interface Encoder {
    /**
     * Leaves all of the row's bytes in the buffer. A row that does not fit is a record error: the
     * caller then truncates the partial row, and continues with the next.
     */
    void encode(Row row);
  }

  /** One run's use of a format. All workers share it, so it is thread-safe. */
  interface Encoding {
    Encoder newEncoder(OutputBuffer out);

    /** The type to which rows are converted before an encoder sees them. It never changes. */
    default Type.Struct struct() {
      return Type.Struct.OPEN;
    }
  }

  /**
   * What surrounds the rows of a stream. Each file is the opening, one or more blocks with the
   * separator between them, and the closing. These methods are called on an I/O thread, and only
   * after a row has been encoded, so they may depend on the run's first row.
   */
  interface Layout extends Encoding {
    /** A header or a bracket. */
    default byte[] opening() {
      return new byte[0];
    }

    /** The bytes between two rows, even if the rows are in different blocks. */
    default byte[] separator() {
      return new byte[0];
    }

    /** Makes a block of one batch: {@code rows} holds {@code count} rows and their separators. */
    default byte[] block(byte[] rows, int count) {
      return rows;
    }

    default byte[] closing() {
      return new byte[0];
    }
  }
}
