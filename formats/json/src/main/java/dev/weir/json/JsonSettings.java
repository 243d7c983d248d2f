package dev.weir.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.charset.Charset;

/** The settings of the JSON format. A record past either limit is a record error. */
public record JsonSettings(
    @Setting(value = "The most bytes in one record.", size = true) int maxRecordSize,
    @Setting("How deeply objects and arrays may nest. The record counts as 1.") int maxDepth,
    @Setting("The encoding of the input. Output is always UTF-8.") Charset encoding,
    @Setting("Writes one array instead of one object a line. Both are always read.")
        boolean array) {

  private static final int MAX_DEPTH = 500;

  public static final JsonSettings DEFAULT =
      new JsonSettings(LineFraming.USUAL_LIMIT, 64, UTF_8, false);

  /** The highest limits that can be set. */
  public static final JsonSettings WIDEST =
      DEFAULT.withMaxRecordSize(LineFraming.WIDEST_LIMIT).withMaxDepth(MAX_DEPTH);

  public JsonSettings {
    LineFraming.requireLimit(maxRecordSize);
    Settings.require(
        maxDepth > 0 && maxDepth <= MAX_DEPTH, "max_depth", "must be between 1 and 500");
  }

  public JsonSettings withMaxRecordSize(int bytes) {
    return new JsonSettings(bytes, maxDepth, encoding, array);
  }

  public JsonSettings withMaxDepth(int levels) {
    return new JsonSettings(maxRecordSize, levels, encoding, array);
  }

  public JsonSettings withEncoding(Charset charset) {
    return new JsonSettings(maxRecordSize, maxDepth, charset, array);
  }
}
