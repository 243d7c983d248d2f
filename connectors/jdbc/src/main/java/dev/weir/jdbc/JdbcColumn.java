package dev.weir.jdbc;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A column of the target table.
 *
 * @param valueClass that of the field's type
 * @param hasDefault whether omitting the column from a new row may give it a value other than null
 * @param toParameter converts a value of the field's type to a statement parameter, or throws a
 *     record error if the database would change the value
 */
record JdbcColumn(
    Field field,
    Class<?> valueClass,
    String sqlType,
    boolean hasDefault,
    UnaryOperator<Object> toParameter) {

  JdbcColumn(Field field, String sqlType, boolean hasDefault, UnaryOperator<Object> toParameter) {
    this(field, field.type().valueClass(), sqlType, hasDefault, toParameter);
  }

  /** The error for a value that was converted to a type that the column no longer has. */
  static WeirException typeChanged() {
    return Errors.SCHEMA_MISMATCH.because("the column's type has changed");
  }

  static List<String> namesOf(List<JdbcColumn> columns) {
    return columns.stream().map(JdbcColumn::name).toList();
  }

  String name() {
    return field.name();
  }

  @Nullable Object parameter(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    if (!valueClass.isInstance(value)) {
      throw typeChanged().with(ErrorField.FIELD, name());
    }
    try {
      return toParameter.apply(value);
    } catch (WeirException e) {
      throw e.within(name());
    }
  }
}
