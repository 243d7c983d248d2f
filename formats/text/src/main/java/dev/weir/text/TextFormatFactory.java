package dev.weir.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.Settings;
import dev.weir.api.config.FormatFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** The format {@code text}. */
public final class TextFormatFactory implements FormatFactory<TextSettings> {
  @Override
  public String name() {
    return "text";
  }

  @Override
  public Class<TextSettings> settingsType() {
    return TextSettings.class;
  }

  @Override
  public Format reader(TextSettings settings) {
    return new TextFormat(settings);
  }

  @Override
  public RowFormat writer(TextSettings settings) {
    Settings.require(
        settings.encoding().equals(UTF_8), "encoding", "is for input: output is always UTF-8");
    return Text.writer();
  }

  @Override
  public List<String> fileExtensions() {
    return List.of("txt", "log");
  }
}
