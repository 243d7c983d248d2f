package dev.weir.avro;

import java.nio.ByteBuffer;
import java.util.UUID;

/** How a message names its writer's schema. Its text is as the registry's API spells it. */
sealed interface SchemaId {
  /** The message header that may carry the id, instead of a prefix of the value. */
  String HEADER = "__value_schema_id";

  /** Unique only within one context of the registry. */
  record Numeric(int id) implements SchemaId {
    @Override
    public String toString() {
      return Integer.toString(id);
    }
  }

  /** Unique across contexts. */
  record Guid(UUID guid) implements SchemaId {
    @Override
    public String toString() {
      return guid.toString();
    }
  }

  /** A zero byte and a number, or a one and a GUID. Anything else is a record error. */
  static SchemaId ofHeader(byte[] value) {
    ByteBuffer bytes = ByteBuffer.wrap(value);
    if (value.length == 1 + Integer.BYTES && value[0] == 0) {
      return new Numeric(bytes.getInt(1));
    }
    if (value.length == 1 + 2 * Long.BYTES && value[0] == 1) {
      return new Guid(new UUID(bytes.getLong(1), bytes.getLong(1 + Long.BYTES)));
    }
    throw AvroCursor.malformed(
        "the header " + HEADER + " holds neither a schema's id nor its GUID");
  }
}
