package dev.weir.api;

import java.nio.file.Path;

/** What the engine tells a source, format or sink about the pipeline that uses it. Thread-safe. */
public interface ConnectorContext {
  /** The pipeline's name. */
  String pipeline();

  /** The folder in which this pipeline keeps its state. It may not exist yet. */
  Path stateDirectory();

  Metrics metrics();
}
