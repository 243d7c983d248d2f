package dev.weir.api.error;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * One entry of the error catalog. Code decides on descriptors, never on message text.
 *
 * @param code stable and dotted, of three or more parts; those of bad records begin with {@code
 *     record.}
 * @param message fixed and safe to show to anyone
 * @param advice what to do about it
 * @param fields the details that a failure may carry
 */
public record ErrorDescriptor(
    String code,
    RecoveryHint hint,
    Projection projection,
    String message,
    String advice,
    List<ErrorField> fields) {

  private static final int MAX_CAUSES = 20;
  private static final Pattern CODE = Pattern.compile("[a-z][a-z0-9_]*(\\.[a-z][a-z0-9_]*){2,}");

  public ErrorDescriptor {
    if (!CODE.matcher(code).matches()) {
      throw new IllegalArgumentException("Not a dotted code of three or more parts: " + code);
    }
    fields = List.copyOf(fields);
  }

  /** A descriptor with the common fields, which are the constants of {@link ErrorField}. */
  public ErrorDescriptor(
      String code, RecoveryHint hint, Projection projection, String message, String advice) {
    this(code, hint, projection, message, advice, ErrorField.COMMON);
  }

  /** This descriptor with one more field. */
  public ErrorDescriptor declaring(ErrorField field) {
    List<ErrorField> all = new ArrayList<>(fields);
    all.add(field);
    return new ErrorDescriptor(code, hint, projection, message, advice, all);
  }

  /** The position of a field, or -1. Callers nearly always pass the very constant. */
  @SuppressWarnings("ReferenceEquality")
  int indexOf(ErrorField field) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i) == field) {
        return i;
      }
    }
    return fields.indexOf(field);
  }

  public FailureClass failureClass() {
    if (hint.isRetryable()) {
      return FailureClass.RETRYABLE;
    }
    return code.startsWith("record.") ? FailureClass.RECORD : FailureClass.FATAL;
  }

  /** A failure of this kind. {@code reason} is public, so it holds no secret and no data. */
  public WeirException because(String reason) {
    return new WeirException(this, null).with(ErrorField.REASON, reason);
  }

  /**
   * A failure of this kind with a cause, whose message is kept out of public output. An {@code
   * OutOfMemoryError} that is caught as an internal failure gets the code for exhausted memory.
   */
  public WeirException causedBy(Throwable cause) {
    boolean lacksMemory = cause instanceof OutOfMemoryError && equals(Errors.INTERNAL_FAILURE);
    WeirException failure =
        new WeirException(lacksMemory ? Errors.MEMORY_EXHAUSTED : this, cause)
            .with(ErrorField.DETAIL, cause.getClass().getName())
            .with(ErrorField.MESSAGE, cause.getMessage());
    // The messages of these errors are safe to show: they only name classes and methods.
    if (cause instanceof IncompatibleClassChangeError
        || cause instanceof NoClassDefFoundError
        || cause instanceof UnsupportedClassVersionError) {
      failure
          .with(
              ErrorField.REASON,
              "a library is missing, or has the wrong version: " + cause.getMessage())
          .with(
              ErrorField.REMEDY,
              "Put the version that the connector or operator was built with on the class path.");
    }
    return failure;
  }

  /** Like {@link #causedBy}, but a {@link WeirException} among the causes is returned as it is. */
  public WeirException wrap(Throwable cause) {
    Throwable current = cause;
    for (int depth = 0;
        current != null && depth < MAX_CAUSES;
        depth++, current = current.getCause()) {
      if (current instanceof WeirException coded) {
        return coded;
      }
    }
    return causedBy(cause);
  }
}
