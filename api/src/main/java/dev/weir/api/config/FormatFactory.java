package dev.weir.api.config;

import dev.weir.api.error.Errors;
import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** Makes a format from a pipeline file's {@code format}, or from that of a sink. */
public interface FormatFactory<S extends Record> extends ConnectorFactory<S> {
  default Format reader(S settings) {
    throw Errors.CONFIGURATION_INVALID.because("this format can only be written");
  }

  default RowFormat writer(S settings) {
    throw Errors.CONFIGURATION_INVALID.because("this format can only be read");
  }

  /**
   * @param fileExtension the extension by which the format was chosen, or empty if it was named
   */
  default RowFormat writer(S settings, String fileExtension) {
    return fileExtension.isEmpty() ? writer(settings) : writerFor(fileExtension, settings);
  }

  /** The writer for a sink that names no format, and whose file has one of the endings. */
  default RowFormat writerFor(String fileExtension, S defaults) {
    return writer(defaults);
  }

  /** The endings, without the dot, of files that are in this format with its default settings. */
  List<String> fileExtensions();
}
