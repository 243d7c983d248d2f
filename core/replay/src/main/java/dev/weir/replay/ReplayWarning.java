package dev.weir.replay;

import java.util.Locale;

/**
 * A warning about some records of a replay. It holds no record's contents.
 *
 * @param records how many it concerns
 * @param exampleId the id of one of them
 */
public record ReplayWarning(Kind kind, String message, long records, String exampleId) {

  /** What the warning is about. */
  public enum Kind {
    /** A sink that writes by key has a row with a record's key, or cannot tell whether it has. */
    MAY_OVERWRITE,
    /** Records would be sent with siblings that are already delivered. */
    SIBLINGS,

    /** An earlier replay ended while it was sending records, which may have arrived. */
    INTERRUPTED,
    /** Records cannot be sent, and stay in the list as they are. */
    LEFT
  }

  @Override
  public String toString() {
    return records == 1
        ? message + " (the record " + exampleId + ")"
        : String.format(Locale.ROOT, "%s (%,d records, such as %s)", message, records, exampleId);
  }
}
