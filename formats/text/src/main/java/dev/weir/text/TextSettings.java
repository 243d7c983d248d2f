package dev.weir.text;

import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.toolkit.framing.LineFraming;
import java.nio.charset.Charset;

/** The settings of the text format. They concern reading. */
public record TextSettings(
    @Setting("The most bytes in one line or message.") @Default("4MiB") int maxRecordSize,
    @Setting("The encoding of input without a byte-order mark. Output is always UTF-8.")
        @Default("UTF-8")
        Charset encoding,
    @Setting("Whether lines of nothing but white space are skipped.") @Default("false")
        boolean skipBlankLines) {

  public static final TextSettings DEFAULT = new TextSettingsBuilder().build();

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
