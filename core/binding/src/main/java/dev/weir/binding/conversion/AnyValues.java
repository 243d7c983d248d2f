package dev.weir.binding.conversion;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Conversions from {@code any}, which are chosen by the class of each value. */
final class AnyValues {
  private static final Converter LISTS =
      Conversion.between(Type.ANY, ValueKind.LIST.type()).converter();
  private static final Converter MAPS =
      Conversion.between(Type.ANY, ValueKind.MAP.type()).converter();

  private AnyValues() {}

  static Conversion toScalar(Type to) {
    // Filled lazily for each kind. A race only creates the same immutable entry twice.
    @Nullable Conversion[] byKind = new Conversion[ValueKind.values().length];
    // Most values have the target's class already, and need no look-up.
    Class<?> usual = to.valueClass();
    Conversion check = Scalars.between(ValueKind.ofClass(usual).type(), to);
    boolean unchecked = check.isIdentity();
    return new Conversion(
        (value, _) -> {
          if (value.getClass() != usual || value instanceof BigInteger) {
            return toScalar(value, to, byKind);
          }
          return unchecked ? value : check.apply(value);
        });
  }

  @SuppressWarnings("EnumOrdinal")
  private static Object toScalar(Object value, Type to, @Nullable Conversion[] byKind) {
    ValueKind kind = known(value);
    Conversion conversion = byKind[kind.ordinal()];
    if (conversion == null) {
      try {
        conversion = Scalars.between(kind.type(), to);
      } catch (WeirException _) {
        conversion = new Conversion((refused, _) -> refuse(refused, to));
      }
      byKind[kind.ordinal()] = conversion;
    }
    return conversion.apply(kind.toPlain(value));
  }

  /** Converts a value, and everything nested in it, to plain values. */
  static Object toPlain(Object value, int depth) {
    ValueKind kind = known(value);
    return switch (kind) {
      case ROW -> toPlainRow((Row) value, depth);
      case RECORD -> toPlainRow(RecordRows.of(value), depth);
      case LIST -> LISTS.convert(value, depth);
      case MAP -> MAPS.convert(value, depth);
      default -> kind.toPlain(value);
    };
  }

  /** Copies the row only if a value changes. */
  @SuppressWarnings("ReferenceEquality")
  private static Row toPlainRow(Row row, int depth) {
    int inner = ContainerConversions.deeper(depth);
    @Nullable Object[] changed = null;
    for (int i = 0; i < row.size(); i++) {
      Object value = row.valueAt(i);
      Object plain;
      try {
        plain = value == null ? null : toPlain(value, inner);
      } catch (WeirException failure) {
        throw failure.withinKey(row.names().asList().get(i));
      }
      if (plain != value) {
        changed = changed == null ? row.copyValues() : changed;
        changed[i] = plain;
      }
    }
    return changed == null ? row : Row.wrap(row.names(), changed);
  }

  private static Object refuse(Object value, Type to) {
    throw ConversionErrors.wrongKind(value, to);
  }

  private static ValueKind known(Object value) {
    ValueKind kind = ValueKind.of(value);
    if (kind == ValueKind.UNKNOWN) {
      throw ConversionErrors.invalid(value, "no type holds a " + value.getClass().getName())
          .with(ErrorField.REMEDY, "Convert it to a plain value in a stage.");
    }
    return kind;
  }
}
