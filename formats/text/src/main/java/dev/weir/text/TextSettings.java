package dev.weir.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.config.Setting;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.charset.Charset;

/** The settings of the text format. They concern reading. */
public record TextSettings(
    @Setting(value = "The most bytes in one line or message.", size = true) int maxRecordSize,
    @Setting("The encoding of input that has no byte-order mark. Output is always UTF-8.")
        Charset encoding,
    @Setting("Whether lines of nothing but white space are passed over.") boolean skipBlankLines) {

  public static final TextSettings DEFAULT =
      new TextSettings(LineFraming.USUAL_LIMIT, UTF_8, false);

  public TextSettings {
    LineFraming.requireLimit(maxRecordSize);
  }

  public TextSettings withMaxRecordSize(int bytes) {
    return new TextSettings(bytes, encoding, skipBlankLines);
  }

  public TextSettings withEncoding(Charset charset) {
    return new TextSettings(maxRecordSize, charset, skipBlankLines);
  }

  public TextSettings withSkipBlankLines(boolean skips) {
    return new TextSettings(maxRecordSize, encoding, skips);
  }
}
