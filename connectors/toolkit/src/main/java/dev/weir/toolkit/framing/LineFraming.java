package dev.weir.toolkit.framing;

import dev.weir.api.Settings;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Framing;
import dev.weir.api.source.Framing.Framer;
import java.io.InputStream;

/**
 * Splits a stream at line feeds. A frame is a line without its ending or byte-order mark. A line
 * over {@link #wholeLimit} gives a frame with its first bytes and a defect. The static members are
 * the size limits that all text formats share.
 *
 * @param skipsBlankLines whether lines of nothing but white space are skipped
 */
public record LineFraming(int maxRecordSize, boolean skipsBlankLines) implements Framing {
  /** The default of every format's {@code max_record_size}. */
  public static final int USUAL_LIMIT = 4 << 20;

  public static final int WIDEST_LIMIT = 512 << 20;

  /**
   * How far over the limit a record is still kept whole. Its error record takes several times as
   * much memory.
   */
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
    return open(new InputWindow(in), resumeOffset);
  }

  /** For a format that looks ahead in the window, of which nothing has been consumed yet. */
  public Framer open(InputWindow window, long resumeOffset) {
    return new LineFramer(window, resumeOffset, this);
  }

  /**
   * The size up to which a framer passes on a whole record. The format's reader then fails it as
   * {@link #tooLarge}, so that its error record has all of its bytes and can be replayed.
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
