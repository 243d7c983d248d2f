package dev.weir.api.sink;

import dev.weir.api.ConnectorContext;
import dev.weir.api.type.Type;

/** What a sink is told when it connects. Thread-safe. */
public interface SinkContext extends ConnectorContext {
  /** Whether the run only checks the sink, which must then create and change nothing. */
  default boolean isCheck() {
    return false;
  }

  /** Whether the records are error records, whose nested parts can have any shape. */
  default boolean isErrorDestination() {
    return false;
  }

  /** The pipeline's {@link dev.weir.api.source.Source#description()}, or empty if unknown. */
  default String sourceDescription() {
    return "";
  }

  /** The type of the records that will come. If it is open, they may have further fields. */
  Type.Struct recordType();

  /**
   * Whether each record brings its own field names, as in JSON. There is then no header or schema
   * to show that two spellings in different records are the same field.
   */
  default boolean isSchemaless() {
    return false;
  }

  /** Whether the records are changes to tables. See {@link ChangeLayout}. */
  default boolean isChangeStream() {
    return false;
  }
}
