package dev.weir.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.RowFormat;

/** The text format: each line of a file, or each message, is a record of one field. */
public final class Text {
  static final String FIELD = "line";

  private Text() {}

  /** Decodes lines into a Java record, or into {@link dev.weir.api.type.Row}s. */
  public static <T> Decoding<T> lines(Class<T> type) {
    return lines(type, TextSettings.DEFAULT);
  }

  public static <T> Decoding<T> lines(Class<T> type, TextSettings settings) {
    return new Decoding<>(new PlainTextFormat(settings), type);
  }

  /** Writes the only field of each row, whatever its name. */
  public static RowFormat writer() {
    return new TextWriter();
  }

  @Connector("text")
  static RowFormat writer(TextSettings settings) {
    Settings.require(
        settings.encoding().equals(UTF_8), "encoding", "is for input: output is always UTF-8");
    return writer();
  }
}
