package dev.weir.api.sink;

import dev.weir.api.ConnectorContext;
import dev.weir.api.type.Type;

/** What a sink is told when it connects. Thread-safe. */
public interface SinkContext extends ConnectorContext {
  /** The type of the records that will come; open if that is not known. */
  Type.Struct recordType();
}
