package dev.weir.api.factory;

import dev.weir.api.error.Errors;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** Makes a format from a pipeline file's {@code format}, or from that of a sink. */
public interface FormatFactory<S extends Record> extends ConnectorFactory<S> {
  /** The extensions, without the dot, of files in this format with its default settings. */
  List<String> fileExtensions();

  /** The settings record in which every key has its default. */
  Object newDefaultSettings();

  default Format defaultReader() {
    return reader(settingsType().cast(newDefaultSettings()));
  }

  default RowFormat defaultWriter(String fileExtension) {
    return writer(settingsType().cast(newDefaultSettings()), fileExtension);
  }

  default Format reader(S settings) {
    throw Errors.CONFIGURATION_INVALID.because("this format can only be written");
  }

  /** {@code fileExtension} is the one by which the format was chosen, or empty if it was named. */
  default RowFormat writer(S settings, String fileExtension) {
    throw Errors.CONFIGURATION_INVALID.because("this format can only be read");
  }
}
