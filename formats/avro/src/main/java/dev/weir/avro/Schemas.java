package dev.weir.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Parses and inspects schemas. */
final class Schemas {
  /** Jackson's limit on the nesting of a schema's text. */
  private static final int MAX_JSON_DEPTH = 1_000;

  /** A record's object, the array of its fields, and a field's object. */
  private static final int JSON_DEPTH_OF_RECORD = 3;

  private static final ObjectMapper JSON = new ObjectMapper();

  private Schemas() {}

  /**
   * A lenient parser. Registries hold schemas with invalid names and defaults, which the libraries
   * of other languages allow, and neither affects how a payload is read.
   */
  static Schema.Parser newParser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  /**
   * Throws an unchecked exception if the text is not a schema, or nests too deeply. With forward
   * references, a flat text can define a schema of any depth, which Avro walks recursively.
   */
  static Schema parse(Schema.Parser parser, String json) {
    try {
      Schema schema = parser.parse(json);
      requireShallow(schema, 0, new HashSet<>());
      return schema;
    } catch (StackOverflowError _) {
      throw tooDeep();
    }
  }

  private static void requireShallow(Schema schema, int depth, Set<String> seenRecords) {
    if (depth >= MAX_JSON_DEPTH - JSON_DEPTH_OF_RECORD) {
      throw tooDeep();
    }
    switch (schema.getType()) {
      case ARRAY -> requireShallow(schema.getElementType(), depth + 1, seenRecords);
      case MAP -> requireShallow(schema.getValueType(), depth + 1, seenRecords);
      case UNION -> schema.getTypes().forEach(each -> requireShallow(each, depth + 1, seenRecords));
      case RECORD -> {
        if (seenRecords.add(schema.getFullName())) {
          for (Schema.Field field : schema.getFields()) {
            requireShallow(field.schema(), depth + JSON_DEPTH_OF_RECORD, seenRecords);
          }
        }
      }
      default -> {}
    }
  }

  private static RuntimeException tooDeep() {
    return new IllegalArgumentException("with its names written out, it nests over 1,000 levels");
  }

  static Schema parseSetting(String json, String setting) {
    try {
      return parse(newParser(), json);
    } catch (RuntimeException e) {
      // The parser's message quotes only the user's own schema, and says what is wrong with it.
      throw Errors.CONFIGURATION_INVALID
          .because("is not an Avro schema: " + e.getMessage())
          .with(ErrorField.SETTING, setting);
    }
  }

  /** Returns a missing node if the bytes are not JSON. */
  static JsonNode readJson(byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (IOException _) {
      return MissingNode.getInstance();
    }
  }

  /** Whether every value of the schema is encoded as nothing at all. */
  static boolean takesNoBytes(Schema schema) {
    return takesNoBytes(schema, new HashSet<>());
  }

  private static boolean takesNoBytes(Schema schema, Set<String> seenRecords) {
    return switch (schema.getType()) {
      case NULL -> true;
      case FIXED -> schema.getFixedSize() == 0;
      case RECORD ->
          !seenRecords.add(schema.getFullName())
              || schema.getFields().stream().allMatch(f -> takesNoBytes(f.schema(), seenRecords));
      default -> false;
    };
  }
}
