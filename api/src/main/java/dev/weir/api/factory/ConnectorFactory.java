package dev.weir.api.factory;

import dev.weir.api.config.Connector;
import org.jspecify.annotations.Nullable;

/**
 * A source, format or sink that a pipeline file can name. The annotation processor generates one
 * for each {@link Connector}. Constructing it does not load the connector's libraries.
 */
public interface ConnectorFactory<S extends Record> {
  /** The key, such as {@code kafka}. */
  String name();

  Class<S> settingsType();

  /**
   * Calls the record's constructor, which by reflection would slow every start. It returns {@code
   * Object}, because otherwise loading the factory would load the record.
   */
  Object newSettings(@Nullable Object[] components);
}
