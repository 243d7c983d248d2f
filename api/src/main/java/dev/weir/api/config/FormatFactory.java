package dev.weir.api.config;

import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** Makes a format from a pipeline file's {@code format}, or from that of a sink. */
public interface FormatFactory<S extends Record> extends ConnectorFactory<S> {
  Format reader(S settings);

  RowFormat writer(S settings);

  /** The writer for a sink that names no format, and whose file has one of the endings. */
  default RowFormat writerFor(String fileExtension, S defaults) {
    return writer(defaults);
  }

  /** The endings, without the dot, of files that are in this format with its default settings. */
  List<String> fileExtensions();
}
