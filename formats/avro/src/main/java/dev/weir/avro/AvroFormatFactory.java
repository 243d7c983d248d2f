package dev.weir.avro;

import dev.weir.api.config.FormatFactory;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** The format {@code avro}. */
public final class AvroFormatFactory implements FormatFactory<AvroSettings> {
  @Override
  public String name() {
    return "avro";
  }

  @Override
  public Class<AvroSettings> settingsType() {
    return AvroSettings.class;
  }

  @Override
  public Format reader(AvroSettings settings) {
    return new AvroFormat(settings);
  }

  @Override
  public RowFormat writer(AvroSettings settings) {
    return Avro.writer(settings);
  }

  @Override
  public List<String> fileExtensions() {
    return List.of("avro");
  }
}
