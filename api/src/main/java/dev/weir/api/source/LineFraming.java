package dev.weir.api.source;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.InputStream;

/**
 * Cuts a stream at line feeds. A frame is a line without its ending or byte-order mark. Of a line
 * over the limit only the start is kept, as a defect.
 *
 * @param skipsBlankLines whether lines of nothing but white space are passed over
 */
public record LineFraming(int maxRecordSize, boolean skipsBlankLines) implements Framing {
  @Override
  public Framer open(InputStream in, long resumeOffset) {
    return new LineFramer(in, resumeOffset, maxRecordSize, skipsBlankLines);
  }

  /** The defect of a record over a format's {@code max_record_size}. */
  public static WeirException tooLarge(int limit) {
    return Errors.DECODE_FAILED
        .because("the record is larger than max_record_size (" + limit + " bytes)")
        .with(ErrorField.REMEDY, "Raise max_record_size.");
  }
}
