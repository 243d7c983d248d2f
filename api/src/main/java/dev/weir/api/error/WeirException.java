package dev.weir.api.error;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField.Visibility;
import java.time.Duration;
import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A failure with a stable code. Its message holds public fields only. Its cause may quote secrets
 * or records, so it is never logged. Code that catches and rethrows it may add fields, one thread
 * at a time.
 */
public final class WeirException extends RuntimeException {
  private static final String REDACTED = "<redacted>";

  private final ErrorDescriptor descriptor;

  /** The details, in the order of the descriptor's fields. */
  private final @Nullable String[] values;

  private Duration retryAfter = Duration.ZERO;

  /** The {@link ErrorField#FIELD} path without the names that are data, if it has any. */
  private @Nullable String redactedPath;

  WeirException(ErrorDescriptor descriptor, @Nullable Throwable cause) {
    // There can be millions of record errors, and their stack traces are of no use.
    super(null, cause, true, descriptor.failureClass() != FailureClass.RECORD);
    this.descriptor = descriptor;
    this.values = new String[descriptor.fields().size()];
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
    int index = descriptor.indexOf(field);
    if (index < 0) {
      throw new IllegalArgumentException(code() + " does not declare the field " + field.name());
    }
    if (value != null && values[index] == null) {
      values[index] = field.bound(value.toString());
    }
    return this;
  }

  /** Puts the name of the enclosing field in front of the {@link ErrorField#FIELD} path. */
  public WeirException within(String name) {
    redactedPath = redactedPath == null ? null : name + "." + redactedPath;
    String inner = field(ErrorField.FIELD);
    if (inner != null) {
      values[descriptor.indexOf(ErrorField.FIELD)] = null;
    }
    return with(ErrorField.FIELD, inner == null ? name : name + "." + inner);
  }

  /**
   * As {@link #within}, for a name that comes from the record and not from a schema, table or
   * setting. Such a name may be data, so it is shown only where the record's contents may be.
   */
  public WeirException withinKey(String key) {
    within(key);
    redactedPath = REDACTED;
    return this;
  }

  /** Copies another failure's {@link ErrorField#FIELD} path, keeping its keys redacted. */
  public WeirException withPathOf(WeirException other) {
    if (field(ErrorField.FIELD) == null) {
      redactedPath = other.redactedPath;
    }
    return with(ErrorField.FIELD, other.field(ErrorField.FIELD));
  }

  /** A copy without the cause, whose stack trace and input take too much memory to keep. */
  public WeirException withoutCause() {
    WeirException copy = new WeirException(descriptor, null);
    System.arraycopy(values, 0, copy.values, 0, values.length);
    copy.redactedPath = redactedPath;
    return copy;
  }

  /** Sets the least time to wait before a retry, as the server has requested. */
  public WeirException retryAfter(Duration wait) {
    retryAfter = wait.isPositive() ? wait : Duration.ZERO;
    return this;
  }

  /** Zero unless the server asked for a wait. */
  public Duration retryAfter() {
    return retryAfter;
  }

  public @Nullable String field(ErrorField field) {
    int index = descriptor.indexOf(field);
    return index < 0 ? null : values[index];
  }

  /** A detail as {@code audience} may see it, or null. */
  public @Nullable String field(ErrorField field, Visibility audience) {
    if (field.visibility() == Visibility.SECRET || field.visibility().compareTo(audience) > 0) {
      return null;
    }
    boolean seesRecords = audience.compareTo(Visibility.RECORD_CONTENT) >= 0;
    return redactedPath != null && !seesRecords && field.equals(ErrorField.FIELD)
        ? ErrorField.FIELD.bound(redactedPath)
        : field(field);
  }

  /** The code, the fixed message and the public fields, on one line. */
  @Override
  public String getMessage() {
    return code() + ": " + explain(Visibility.PUBLIC);
  }

  /** The fixed message and the fields that {@code audience} may see, on one line. */
  public String explain(Visibility audience) {
    StringJoiner details = new StringJoiner("; ", " (", ")").setEmptyValue("");
    for (int i = 0; i < values.length; i++) {
      ErrorField field = descriptor.fields().get(i);
      String value = values[i] == null ? null : field(field, audience);
      if (value != null) {
        details.add(field.name() + ": " + value);
      }
    }
    return descriptor.message() + details;
  }

  /** Whether another failure has the same code and details, and so the same explanation. */
  public boolean saysTheSameAs(WeirException other) {
    return code().equals(other.code())
        && Arrays.equals(values, other.values)
        && descriptor.fields().equals(other.descriptor.fields());
  }

  /** The form for a terminal: one {@code ERROR} line, and indented details under it. */
  public String render(boolean verbose) {
    StringBuilder text = new StringBuilder("ERROR " + code() + ": " + descriptor.message());
    for (ErrorField field : descriptor.fields()) {
      String shown = field(field, verbose ? Visibility.DIAGNOSTIC : Visibility.PUBLIC);
      if (field(field) != null && !field.equals(ErrorField.REMEDY) && (shown != null || verbose)) {
        text.append("\n  ").append(field.name()).append(": ");
        text.append(shown == null ? REDACTED : shown);
      }
    }
    return text + "\n  " + requireNonNullElse(field(ErrorField.REMEDY), descriptor.advice());
  }
}
