package dev.weir.toolkit.framing;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Framer;
import java.io.InputStream;

/**
 * Cuts a stream at line feeds. A frame is a line without its ending or byte-order mark. Of a line
 * over {@link #wholeLimit} only the start is kept, as a defect.
 *
 * @param skipsBlankLines whether lines of nothing but white space are passed over
 */
public record LineFraming(int maxRecordSize, boolean skipsBlankLines) implements Framing {
  /** The default of every format's {@code max_record_size}. */
  public static final int USUAL_LIMIT = 4 << 20;

  public static final int WIDEST_LIMIT = 512 << 20;

  /** An error record is made in memory, where it takes several times the size of its payload. */
  private static final int EXCESS_KEPT = 12 << 20;

  /** Checks a format's {@code max_record_size}. */
  public static void requireLimit(int bytes) {
    Settings.require(
        bytes > 0 && bytes <= WIDEST_LIMIT,
        "max_record_size",
        "must be between 1 byte and 512 MiB");
  }

  @Override
  public Framer open(InputStream in, long resumeOffset) {
    return new LineFramer(in, resumeOffset, maxRecordSize, skipsBlankLines);
  }

  /**
   * The size up to which a framer gives a record whole and without a defect. The format's reader
   * refuses it if it is {@link #tooLarge}, and its error record can then be replayed.
   */
  public static int wholeLimit(int maxRecordSize) {
    return maxRecordSize + EXCESS_KEPT;
  }

  /** The defect of a record over {@link #wholeLimit}, of which a frame has only the start. */
  public static WeirException cutOff(int maxRecordSize) {
    return Errors.DECODE_FAILED
        .because(
            "the record is larger than max_record_size ("
                + maxRecordSize
                + " bytes), and than the "
                + wholeLimit(maxRecordSize)
                + " bytes that an error record keeps whole, so only its start is kept")
        .with(
            ErrorField.REMEDY, "Raise max_record_size, and load the record from its input again.");
  }

  /** A reader's failure for a record over a format's {@code max_record_size}. */
  public static WeirException tooLarge(int limit) {
    return Errors.DECODE_FAILED
        .because("the record is larger than max_record_size (" + limit + " bytes)")
        .with(ErrorField.REMEDY, "Raise max_record_size.");
  }
}
