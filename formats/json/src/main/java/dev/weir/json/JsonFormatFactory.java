package dev.weir.json;

import dev.weir.api.config.FormatFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** The format {@code json}: JSON Lines or one array. */
public final class JsonFormatFactory implements FormatFactory<JsonSettings> {
  @Override
  public String name() {
    return "json";
  }

  @Override
  public Class<JsonSettings> settingsType() {
    return JsonSettings.class;
  }

  @Override
  public Format reader(JsonSettings settings) {
    return new JsonFormat(settings);
  }

  @Override
  public RowFormat writer(JsonSettings settings) {
    return settings.array() ? Json.arrayWriter() : Json.linesWriter();
  }

  /** Programs take a .json file for one document. */
  @Override
  public RowFormat writerFor(String fileExtension, JsonSettings defaults) {
    return fileExtension.equalsIgnoreCase("json") ? Json.arrayWriter() : writer(defaults);
  }

  @Override
  public List<String> fileExtensions() {
    return List.of("jsonl", "ndjson", "json");
  }
}
