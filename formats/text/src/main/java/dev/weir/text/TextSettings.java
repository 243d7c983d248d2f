package dev.weir.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.Setting;
import java.nio.charset.Charset;

/** The settings of the text format. They concern reading. */
public record TextSettings(
    @Setting(value = "The most bytes in one line or message.", size = true) int maxRecordSize,
    @Setting("The encoding of input that has no byte-order mark. Output is always UTF-8.")
        Charset encoding,
    @Setting("Whether lines of nothing but white space are passed over.") boolean skipBlankLines) {

  public static final TextSettings DEFAULT = new TextSettings(4 << 20, UTF_8, false);

  public TextSettings {
    Settings.require(
        maxRecordSize > 0 && maxRecordSize <= 1 << 29,
        "max_record_size",
        "must be between 1 byte and 512 MiB");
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
