package dev.weir.avro;

import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.Schema;

/**
 * Passes over values that nothing wants. It checks what it needs to find their end, and no more.
 */
final class Skipper {
  static final int MAX_DEPTH = 500;

  private Skipper() {}

  static Consumer<Cursor> of(Schema writer) {
    return switch (writer.getType()) {
      case STRING, BYTES -> Cursor::skipBytes;
      case INT, ENUM -> Cursor::readInt;
      case LONG -> Cursor::readLong;
      default -> in -> skip(in, writer, 0);
    };
  }

  private static void skip(Cursor in, Schema schema, int depth) {
    if (depth > MAX_DEPTH) {
      throw Cursor.malformed("values are nested more than " + MAX_DEPTH + " deep");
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
        for (Schema.Field field : schema.getFields()) {
          skipPart(in, field.schema(), depth + 1);
        }
      }
    }
  }

  private static void skipBlocks(Cursor in, Schema schema, int depth) {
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

  /** Uses up a byte or one of the payload's empty values, so that every loop here ends soon. */
  private static void skipPart(Cursor in, Schema schema, int depth) {
    int start = in.position();
    skip(in, schema, depth);
    if (in.position() == start) {
      in.spendEmptyValues(1);
    }
  }
}
