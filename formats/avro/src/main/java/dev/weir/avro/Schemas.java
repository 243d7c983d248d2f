package dev.weir.avro;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.util.HashSet;
import java.util.Set;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/** Parses and inspects schemas. */
final class Schemas {
  private Schemas() {}

  /**
   * A parser that takes what registries hold: other languages' libraries let odd names and wrong
   * defaults through, and neither changes how a payload is read.
   */
  static Schema.Parser newParser() {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
  }

  static Schema parseSetting(String json, String setting) {
    try {
      return newParser().parse(json);
    } catch (RuntimeException e) {
      // The parser's words quote only the user's own schema, and say what is wrong with it.
      throw Errors.CONFIGURATION_INVALID
          .because("is not an Avro schema: " + e.getMessage())
          .with(ErrorField.SETTING, setting);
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
