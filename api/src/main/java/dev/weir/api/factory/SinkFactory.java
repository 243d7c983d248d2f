package dev.weir.api.factory;

import dev.weir.api.sink.Sink;

/** Makes a sink from a pipeline file's {@code sink}, {@code sinks} or {@code errors.to}. */
public interface SinkFactory<S extends Record> extends ConnectorFactory<S> {
  Sink create(S settings, FactoryContext context);
}
