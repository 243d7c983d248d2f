package dev.weir;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The public fields of a failure, in a form that can be stored and sent. It holds no secrets and no
 * record's contents.
 *
 * @param fields the public ones, such as {@code server} and {@code reason}
 */
public record FailureSummary(
    String code, String message, Map<String, String> fields, String remedy, int exitCode) {
  public static FailureSummary of(WeirException failure) {
    ErrorDescriptor descriptor = failure.descriptor();
    Map<String, String> fields = new LinkedHashMap<>();
    for (ErrorField field : descriptor.fields()) {
      String value = failure.field(field, ErrorField.Visibility.PUBLIC);
      if (value != null && !field.equals(ErrorField.REMEDY)) {
        fields.put(field.name(), value);
      }
    }
    return new FailureSummary(
        descriptor.code(),
        descriptor.message(),
        Collections.unmodifiableMap(fields),
        requireNonNullElse(failure.field(ErrorField.REMEDY), descriptor.advice()),
        descriptor.projection().exitCode());
  }

  /** Reads what {@link #toRow} made, and throws an unchecked exception for anything else. */
  public static FailureSummary fromRow(Row row) {
    Map<String, String> fields = new LinkedHashMap<>();
    ((Row) requireNonNull(row.get("fields")))
        .forEach((name, value) -> fields.put(name, String.valueOf(value)));
    return new FailureSummary(
        (String) requireNonNull(row.get("code")),
        (String) requireNonNull(row.get("message")),
        Collections.unmodifiableMap(fields),
        (String) requireNonNull(row.get("remedy")),
        ((Long) requireNonNull(row.get("exit_code"))).intValue());
  }

  public Row toRow() {
    return Row.of("code", code)
        .with("message", message)
        .with("fields", Row.copyOf(fields))
        .with("remedy", remedy)
        .with("exit_code", (long) exitCode);
  }
}
