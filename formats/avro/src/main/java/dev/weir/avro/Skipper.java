package dev.weir.avro;

import dev.weir.api.error.WeirException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;

/** Skips values. It validates only as much as it needs to find their end. */
final class Skipper {
  static final int MAX_DEPTH = 500;

  private final IdentityHashMap<Schema, Schema> unwrapped = new IdentityHashMap<>(0);

  private Skipper() {}

  /** The result is for one thread at a time. */
  static Consumer<AvroCursor> of(Schema writer) {
    return switch (writer.getType()) {
      case STRING, BYTES -> AvroCursor::skipBytes;
      case INT, ENUM -> AvroCursor::readInt;
      case LONG -> AvroCursor::readLong;
      default -> {
        Skipper skipper = new Skipper();
        yield in -> skipper.skip(in, writer, 0);
      }
    };
  }

  private void skip(AvroCursor in, Schema schema, int depth) {
    if (depth > MAX_DEPTH) {
      throw tooDeep();
    }
    switch (schema.getType()) {
      case NULL -> {}
      case BOOLEAN -> in.readBoolean();
      case INT, ENUM -> in.readInt();
      case LONG -> in.readLong();
      case FLOAT -> in.take(Float.BYTES);
      case DOUBLE -> in.take(Double.BYTES);
      case STRING, BYTES -> in.skipBytes();
      case FIXED -> in.take(schema.getFixedSize());
      case ARRAY, MAP -> skipBlocks(in, schema, depth + 1);
      case UNION -> {
        List<Schema> branches = schema.getTypes();
        skip(in, branches.get(in.readBranch(branches.size())), depth + 1);
      }
      case RECORD -> {
        List<Schema.Field> fields = schema.getFields();
        if (fields.size() == 1) {
          skipPart(in, unwrapped.computeIfAbsent(schema, Skipper::unwrap), depth + 1);
        } else {
          for (Schema.Field field : fields) {
            skipPart(in, field.schema(), depth + 1);
          }
        }
      }
    }
  }

  /**
   * Unwraps nested records of one field each. Otherwise skipping one byte could take many steps.
   */
  private static Schema unwrap(Schema record) {
    Schema inner = record;
    for (int depth = 0;
        inner.getType() == Schema.Type.RECORD && inner.getFields().size() == 1;
        depth++) {
      if (depth > MAX_DEPTH) {
        throw tooDeep();
      }
      inner = inner.getFields().getFirst().schema();
    }
    return inner;
  }

  private static WeirException tooDeep() {
    return AvroCursor.malformed("values are nested more than " + MAX_DEPTH + " deep");
  }

  private void skipBlocks(AvroCursor in, Schema schema, int depth) {
    for (long count = in.readUncheckedCount(); count > 0; count = in.readUncheckedCount()) {
      for (long i = 0; i < count; i++) {
        if (schema.getType() == Schema.Type.MAP) {
          in.skipBytes();
          skip(in, schema.getValueType(), depth);
        } else {
          skipPart(in, schema.getElementType(), depth);
        }
      }
    }
  }

  /** Consumes a byte or counts an empty value, so that the payload's limits bound every loop. */
  private void skipPart(AvroCursor in, Schema schema, int depth) {
    int start = in.position();
    skip(in, schema, depth);
    if (in.position() == start) {
      in.spendEmptyValues(1);
    }
  }
}
