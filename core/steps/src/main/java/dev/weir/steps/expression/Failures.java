package dev.weir.steps.expression;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.binding.conversion.ConversionErrors;
import java.time.DateTimeException;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the errors of expressions. A reason names types and fields, and never values. */
final class Failures {
  private Failures() {}

  /**
   * Converts a function's exception to a record error. Any other exception is rethrown, so that
   * {@code &&} and {@code ||} never hide it.
   */
  static WeirException ofRecord(Throwable thrown) {
    return switch (thrown) {
      case WeirException coded when coded.failureClass() == FailureClass.RECORD -> coded;
      case ArithmeticException _ -> overflow();
      // The JDK's messages name Java classes, so they are replaced.
      case DateTimeParseException e ->
          ConversionErrors.invalid(
              e.getParsedString(),
              e.getCause() == null
                  ? "the text does not fit the pattern, from character " + (e.getErrorIndex() + 1)
                  : "there is no such date or time, or the pattern lacks a part of it");
      case DateTimeException _ ->
          Errors.VALUE_INVALID.because(
              "the date or time is not valid, or does not fit the pattern or the unit");
      case RuntimeException bug -> throw bug;
      case Error error -> throw error;
      default -> throw new IllegalStateException(thrown);
    };
  }

  /** Keeps the first failure, which counts only if no later operand decides the result. */
  static Object defer(Throwable thrown, @Nullable Object earlier) {
    WeirException failure = ofRecord(thrown);
    return earlier == null ? failure : earlier;
  }

  static void throwDeferred(@Nullable Object deferred) {
    if (deferred != null) {
      throw (WeirException) deferred;
    }
  }

  static boolean requireBool(@Nullable Object value, @Nullable String path) {
    if (value instanceof Boolean truth) {
      return truth;
    }
    throw expected("a bool", value, path);
  }

  static WeirException expected(String wanted, @Nullable Object value, @Nullable String path) {
    if (value == null) {
      return missing("null is not " + wanted, path);
    }
    return ConversionErrors.invalid(
            value, "a value of type " + CelTypes.nameOf(value) + " is not " + wanted)
        .with(ErrorField.FIELD, path);
  }

  static WeirException overflow() {
    return Errors.VALUE_INVALID.because("the result is out of the range of its type");
  }

  static WeirException noKey(@Nullable String path) {
    return Errors.FIELD_MISSING
        .because("the map has no such key")
        .with(ErrorField.FIELD, path)
        .with(ErrorField.REMEDY, "Test for it first: 'key' in map.");
  }

  static WeirException noOverload(Expr.Call call, @Nullable Object[] values) {
    List<Class<?>> classes = new ArrayList<>();
    for (int i = 0; i < values.length; i++) {
      if (values[i] == null && !call.function().overloads().getLast().takesNull(i)) {
        return missing(
            call.function().label() + " cannot take null", call.arguments().get(i).path());
      }
      classes.add(CelTypes.classOf(values[i]));
    }
    return wrongTypes(Errors.VALUE_INVALID, call, classes);
  }

  static WeirException wrongTypes(ErrorDescriptor code, Expr.Call call, List<Class<?>> classes) {
    WeirException failure =
        code.because(call.function().label() + " cannot take " + CelTypes.names(classes));
    // Blame a text argument first, since untyped CSV has only text. The first FIELD that is set
    // wins.
    int text = classes.indexOf(String.class);
    if (text >= 0) {
      failure.with(ErrorField.FIELD, call.arguments().get(text).path());
    }
    call.arguments().forEach(argument -> failure.with(ErrorField.FIELD, argument.path()));
    return failure.with(
        ErrorField.REMEDY,
        "Give the field its type with `types` in the format or a `cast` step, or convert it here:"
            + " int(x), decimal(x), string(x), date(x), timestamp(x).");
  }

  /** Turns a failure in the expression's own text into a configuration error. */
  static WeirException asConfiguration(WeirException failure, String position) {
    return Errors.CONFIGURATION_INVALID
        .because(failure.field(ErrorField.REASON) + position)
        .with(ErrorField.FIELD, failure.field(ErrorField.FIELD))
        .with(ErrorField.REMEDY, failure.field(ErrorField.REMEDY));
  }

  private static WeirException missing(String reason, @Nullable String path) {
    return Errors.FIELD_MISSING
        .because(reason)
        .with(ErrorField.FIELD, path)
        .with(ErrorField.REMEDY, "Test it with == null first, or list the field under `required`.");
  }
}
