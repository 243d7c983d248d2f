package dev.weir.jdbc;

import dev.weir.api.type.Field;
import java.util.function.UnaryOperator;

/**
 * A column as it is in the database.
 *
 * @param toParameter turns a plain value of the field's type into what the driver is given, or
 *     throws a record error if the database would change it
 */
record Column(Field field, UnaryOperator<Object> toParameter) {
  String name() {
    return field.name();
  }
}
