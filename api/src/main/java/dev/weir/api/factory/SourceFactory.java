package dev.weir.api.factory;

import dev.weir.api.source.Source;

/** Makes a source from a pipeline file's {@code source}. */
public interface SourceFactory<S extends Record> extends ConnectorFactory<S> {
  Source create(S settings, FactoryContext context);
}
