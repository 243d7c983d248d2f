package dev.weir.api.config;

/**
 * A source, format or sink that a pipeline file can name. Making one must not load its libraries.
 */
public interface ConnectorFactory<S extends Record> {
  /** The key, such as {@code kafka}. */
  String name();

  Class<S> settingsType();
}
