package dev.weir.api.factory;

import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import java.nio.file.Path;

/** What a {@link Connector} may need from the pipeline file, beside its settings. */
public interface FactoryContext {
  /** The pipeline file's folder, at which relative paths start. */
  Path directory();

  /** The writer for files with this extension, or JSON Lines if no format has it. */
  RowFormat writerFor(String fileExtension);
}
