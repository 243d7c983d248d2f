package dev.weir.api;

import java.nio.file.Path;

/** What the engine tells a source, format or sink about the pipeline that uses it. Thread-safe. */
public interface ConnectorContext {
  String pipeline();

  /** The pipeline's own folder for state. It may not exist yet. */
  Path stateDirectory();

  Metrics metrics();
}
