package dev.weir.api.error;

import dev.weir.api.error.ErrorField.Visibility;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A failure with a stable code. Its message holds public fields only; its cause may quote secrets
 * or records, so it is never logged. Fields are added on the way up, by one thread at a time.
 */
public final class WeirException extends RuntimeException {
  private final ErrorDescriptor descriptor;
  private final Map<ErrorField, String> fields = new HashMap<>();
  private Duration retryAfter = Duration.ZERO;

  WeirException(ErrorDescriptor descriptor, @Nullable Throwable cause) {
    // Bad records come by the million, and a stack trace says nothing about them.
    super(null, cause, true, descriptor.failureClass() != FailureClass.RECORD);
    this.descriptor = descriptor;
  }

  public ErrorDescriptor descriptor() {
    return descriptor;
  }

  public String code() {
    return descriptor.code();
  }

  public FailureClass failureClass() {
    return descriptor.failureClass();
  }

  /** Adds a detail, unless the value is null or code closer to the failure has already set it. */
  public WeirException with(ErrorField field, @Nullable Object value) {
    if (!descriptor.fields().contains(field)) {
      throw new IllegalArgumentException(code() + " does not declare the field " + field.name());
    }
    if (value != null) {
      fields.putIfAbsent(field, field.bound(value.toString()));
    }
    return this;
  }

  /** Puts the name of the enclosing field in front of the {@link ErrorField#FIELD} path. */
  public WeirException within(String name) {
    String inner = fields.remove(ErrorField.FIELD);
    return with(ErrorField.FIELD, inner == null ? name : name + "." + inner);
  }

  /** A copy to keep in numbers: a library's exception brings a stack trace, and often its input. */
  public WeirException withoutCause() {
    WeirException copy = new WeirException(descriptor, null);
    copy.fields.putAll(fields);
    return copy;
  }

  /** Passes on a server's wish not to be tried again before this time has gone by. */
  public WeirException retryAfter(Duration wait) {
    retryAfter = wait.isPositive() ? wait : Duration.ZERO;
    return this;
  }

  /** Zero unless the server asked for a wait. */
  public Duration retryAfter() {
    return retryAfter;
  }

  public @Nullable String field(ErrorField field) {
    return fields.get(field);
  }

  /** The code, the fixed message and the public fields, on one line. */
  @Override
  public String getMessage() {
    return code() + ": " + explain(Visibility.PUBLIC);
  }

  /** The fixed message and the fields that {@code audience} may see, on one line. */
  public String explain(Visibility audience) {
    StringJoiner details = new StringJoiner("; ", " (", ")").setEmptyValue("");
    for (ErrorField field : descriptor.fields()) {
      String value = fields.get(field);
      if (value != null && isShown(field, audience)) {
        details.add(field.name() + ": " + value);
      }
    }
    return descriptor.message() + details;
  }

  /** Whether another failure has the same code and details, and so the same explanation. */
  public boolean saysTheSameAs(WeirException other) {
    return code().equals(other.code()) && fields.equals(other.fields);
  }

  /** The form for a terminal: one {@code ERROR} line, and indented details under it. */
  public String render(boolean verbose) {
    StringBuilder text = new StringBuilder("ERROR " + code() + ": " + descriptor.message());
    for (ErrorField field : descriptor.fields()) {
      boolean shown = isShown(field, verbose ? Visibility.DIAGNOSTIC : Visibility.PUBLIC);
      if (fields.containsKey(field) && !field.equals(ErrorField.REMEDY) && (shown || verbose)) {
        text.append("\n  ").append(field.name()).append(": ");
        text.append(shown ? fields.get(field) : "<redacted>");
      }
    }
    return text + "\n  " + fields.getOrDefault(ErrorField.REMEDY, descriptor.advice());
  }

  private static boolean isShown(ErrorField field, Visibility audience) {
    return field.visibility() != Visibility.SECRET && field.visibility().compareTo(audience) <= 0;
  }
}
