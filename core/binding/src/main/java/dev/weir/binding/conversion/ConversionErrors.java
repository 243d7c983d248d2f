package dev.weir.binding.conversion;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.function.Supplier;

/** Builds the errors of conversions. */
public final class ConversionErrors {
  private static final int SHOWN_BYTES = 100;

  private ConversionErrors() {}

  /** No value of one type converts to the other. */
  public static WeirException mismatch(Type from, Type to) {
    return Errors.SCHEMA_MISMATCH
        .because(brief(from) + " does not convert to " + to)
        .with(ErrorField.REMEDY, remedy(from, to));
  }

  /** A schema lacks the field that a column or a component needs. */
  public static WeirException noField(String name, Type type) {
    return Errors.SCHEMA_MISMATCH
        .because("no field gives this " + type)
        .with(
            ErrorField.REMEDY,
            "Add the field. Or let it be absent: a column needs a default, and a record's"
                + " component must be Optional or @Nullable.")
        .within(name);
  }

  /** Turns a schema mismatch into a record error, for a mismatch that affects only some records. */
  public static WeirException perValue(WeirException mismatch) {
    return Errors.VALUE_INVALID
        .because(requireNonNullElse(mismatch.field(ErrorField.REASON), "the types do not fit"))
        .withPathOf(mismatch)
        .with(ErrorField.REMEDY, mismatch.field(ErrorField.REMEDY));
  }

  public static WeirException nullValue() {
    return Errors.FIELD_MISSING.because("the value is null");
  }

  public static WeirException absentValue() {
    return Errors.FIELD_MISSING.because("the field is absent");
  }

  public static WeirException invalid(Object value, String reason) {
    return Errors.VALUE_INVALID.because(reason).with(ErrorField.VALUE, show(value));
  }

  /** Runs {@code binding}, and adds the field's name to the path of any error. */
  public static <R> R within(String name, Supplier<R> binding) {
    try {
      return binding.get();
    } catch (WeirException refusal) {
      throw refusal.within(name);
    }
  }

  static WeirException wrongKind(Object value, Type to) {
    return perValue(mismatch(ValueKind.of(value).type(), to)).with(ErrorField.VALUE, show(value));
  }

  static WeirException outOfRange(Object value, Type to) {
    return invalid(value, "the value is outside the range of " + to)
        .with(ErrorField.REMEDY, "Correct the value, or widen the type.");
  }

  static WeirException tooPrecise(Object value, Type to, String verb) {
    return invalid(value, "the value has more decimals than " + to + " holds")
        .with(ErrorField.REMEDY, "Widen the type, or " + verb + " the value in a stage.");
  }

  private static String remedy(Type from, Type to) {
    if (Scalars.isNumber(from) && Scalars.isTemporal(to)) {
      return "A bare number has no unit. State it in the input's schema (such as Avro's"
          + " timestamp-millis) or in a stage (such as a cast with unit: millis).";
    }
    if ((from instanceof Type.LocalTimestamp && to instanceof Type.Timestamp)
        || (from instanceof Type.Timestamp && to instanceof Type.LocalTimestamp)) {
      return "State the zone in a stage, as with "
          + (to instanceof Type.Timestamp ? "timestamp(at, 'UTC')." : "datetime(at, 'UTC').");
    }
    return "Change one of the two types, or convert the value in a stage.";
  }

  /** Formats a value for an error, without printing anything that may be huge or cyclic. */
  private static String show(Object value) {
    return switch (value) {
      case byte[] bytes -> HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, SHOWN_BYTES));
      case BigInteger whole when !NumberConversions.isOfUsableSize(whole) -> "a very long number";
      case BigDecimal exact when !NumberConversions.isOfUsableSize(exact.unscaledValue()) ->
          "a very long number";
      default ->
          switch (ValueKind.of(value)) {
            case ROW, RECORD -> "a struct";
            case LIST -> "a list";
            case MAP -> "a map";
            case UNKNOWN -> "a " + value.getClass().getSimpleName();
            default -> value.toString();
          };
    };
  }

  /** Omits a struct's field names, which may be data if a CSV file has no header. */
  private static String brief(Type type) {
    return type instanceof Type.Struct ? "struct" : type.toString();
  }
}
