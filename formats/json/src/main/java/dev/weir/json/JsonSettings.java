package dev.weir.json;

import dev.weir.api.Settings;

/**
 * The limits on JSON input. A record past either of them is a record error.
 *
 * @param maxRecordSize the most bytes in a line, without its ending, or in a message
 * @param maxDepth how deeply objects and arrays may nest; the record itself counts as 1
 */
public record JsonSettings(int maxRecordSize, int maxDepth) {
  private static final int MAX_RECORD_SIZE = 1 << 29;
  private static final int MAX_DEPTH = 500;

  public static final JsonSettings DEFAULT = new JsonSettings(4 << 20, 64);

  /** The highest limits that can be set. */
  public static final JsonSettings WIDEST = new JsonSettings(MAX_RECORD_SIZE, MAX_DEPTH);

  public JsonSettings {
    Settings.require(
        maxRecordSize > 0 && maxRecordSize <= MAX_RECORD_SIZE,
        "max_record_size",
        "must be between 1 byte and 512 MiB");
    Settings.require(
        maxDepth > 0 && maxDepth <= MAX_DEPTH, "max_depth", "must be between 1 and 500");
  }

  public JsonSettings withMaxRecordSize(int bytes) {
    return new JsonSettings(bytes, maxDepth);
  }

  public JsonSettings withMaxDepth(int levels) {
    return new JsonSettings(maxRecordSize, levels);
  }
}
