package dev.weir.avro;

import java.util.List;
import java.util.function.Predicate;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Finds the reader's type that matches a writer's. It does not compare fields, items or values. */
final class SchemaMatcher {
  private SchemaMatcher() {}

  /**
   * The reader's type, or the best branch of its union, that can read {@code writer}, which is not
   * a union. The same type beats an earlier one that would need a promotion, and might round.
   */
  static @Nullable Schema find(Schema writer, Schema reader) {
    List<Schema> branches = reader.isUnion() ? reader.getTypes() : List.of(reader);
    List<Predicate<Schema>> bestFirst =
        List.of(
            branch ->
                isSameKind(writer, branch) && writer.getFullName().equals(branch.getFullName()),
            branch -> isSameKind(writer, branch) && hasAlias(writer, branch),
            branch -> isSameKind(writer, branch) && writer.getName().equals(branch.getName()),
            branch -> isPromotion(writer.getType(), branch.getType()));
    for (Predicate<Schema> rule : bestFirst) {
      for (Schema branch : branches) {
        if (rule.test(branch) && meansTheSame(writer.getLogicalType(), branch.getLogicalType())) {
          return branch;
        }
      }
    }
    return null;
  }

  /** Names a type for an error message. */
  static String describe(Schema schema) {
    if (schema.isUnion()) {
      return schema.getTypes().stream().map(SchemaMatcher::describe).toList().toString();
    }
    String name = schema.getFullName();
    if (schema.getType() == Schema.Type.FIXED) {
      name += " of " + schema.getFixedSize() + " bytes";
    }
    return switch (schema.getLogicalType()) {
      case null -> name;
      case LogicalTypes.Decimal decimal ->
          name + " (decimal " + decimal.getPrecision() + ", " + decimal.getScale() + ")";
      case LogicalType logical -> name + " (" + logical.getName() + ")";
    };
  }

  private static boolean isSameKind(Schema writer, Schema reader) {
    return writer.getType() == reader.getType()
        && (writer.getType() != Schema.Type.FIXED
            || writer.getFixedSize() == reader.getFixedSize());
  }

  private static boolean hasAlias(Schema writer, Schema reader) {
    return switch (reader.getType()) {
      case RECORD, ENUM, FIXED -> reader.getAliases().contains(writer.getFullName());
      default -> false;
    };
  }

  private static boolean isPromotion(Schema.Type from, Schema.Type to) {
    return switch (from) {
      case INT -> to == Schema.Type.LONG || to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
      case LONG -> to == Schema.Type.FLOAT || to == Schema.Type.DOUBLE;
      case FLOAT -> to == Schema.Type.DOUBLE;
      case STRING -> to == Schema.Type.BYTES;
      case BYTES -> to == Schema.Type.STRING;
      default -> false;
    };
  }

  /** An int is promoted to a long, but a date is not promoted to a timestamp. */
  private static boolean meansTheSame(@Nullable LogicalType writer, @Nullable LogicalType reader) {
    if (writer == null || reader == null) {
      return true;
    }
    if (writer instanceof LogicalTypes.Decimal from && reader instanceof LogicalTypes.Decimal to) {
      return from.getScale() == to.getScale() && from.getPrecision() <= to.getPrecision();
    }
    return withoutUnit(writer).equals(withoutUnit(reader));
  }

  private static String withoutUnit(LogicalType type) {
    return type.getName().replaceFirst("-(millis|micros|nanos)$", "");
  }
}
