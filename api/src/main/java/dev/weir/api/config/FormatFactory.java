package dev.weir.api.config;

import dev.weir.api.format.Format;
import dev.weir.api.format.RowFormat;
import java.util.List;

/** Makes a format from a pipeline file's {@code format}, or from that of a sink. */
public interface FormatFactory<S extends Record> extends ConnectorFactory<S> {
  Format reader(S settings);

  RowFormat writer(S settings);

  /** The endings, without the dot, of files that are in this format with its default settings. */
  List<String> fileExtensions();
}
