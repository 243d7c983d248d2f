package dev.weir.json;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.charset.Charset;

/** The settings of the JSON format. A record past either limit is a record error. */
public record JsonSettings(
    @Setting("The most bytes in one object, or in one message.") @Default("4MiB") int maxRecordSize,
    @Setting("How deeply objects and arrays may nest, at most 500. The record counts as 1.")
        @Default("64")
        int maxDepth,
    @Setting("The encoding of the input. Output and error records are always UTF-8.")
        @Default("UTF-8")
        Charset encoding,
    @Setting("Whether output is one array instead of one object a line. Both are always read.")
        @Default("false")
        boolean array) {

  private static final int MAX_DEPTH = 500;

  public static final JsonSettings DEFAULT = new JsonSettingsBuilder().build();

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
