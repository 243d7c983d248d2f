package dev.weir.steps;

import static dev.weir.api.Settings.require;

import dev.weir.api.config.Setting;
import dev.weir.api.type.Type;
import java.math.RoundingMode;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The long form of one field of a {@code cast}. */
record CastSettings(
    @Setting("The type to convert to.") Type type,
    @Setting("How to round a value that has more decimals than the type. Times take only down.")
        @Nullable RoundingMode round,
    @Setting("What a number counts: since 1970 for a timestamp, or in all for a duration.")
        @Nullable Unit unit,
    @Setting("How the text of a date or time is written, such as dd/MM/yyyy.")
        @Nullable String pattern,
    @Setting("The zone of times that state no offset, for a timestamp.") @Nullable ZoneId zone) {

  enum Unit {
    SECONDS(9),
    MILLIS(6),
    MICROS(3),
    NANOS(0);

    /** How many decimal places a count in this unit can have and still be whole nanoseconds. */
    final int decimals;

    Unit(int decimals) {
      this.decimals = decimals;
    }
  }

  CastSettings {
    require(
        round == null || isRoundedNumber(type) || (hasClock(type) && round == RoundingMode.DOWN),
        "round",
        "needs an integer type or a decimal with a scale; a time can only be rounded down");
    require(unit == null || isCounted(type), "unit", "needs the type timestamp or duration");
    require(
        pattern == null || hasClock(type) || type.equals(Type.DATE),
        "pattern",
        "needs the type of a date or a time");
    require(zone == null || type instanceof Type.Timestamp, "zone", "needs the type timestamp");
    require(
        unit == null || (pattern == null && zone == null),
        "unit",
        "is for numbers, and cannot go with pattern or zone");
  }

  static CastSettings of(Type type) {
    return new CastSettings(type, null, null, null, null);
  }

  static boolean isRoundedNumber(Type type) {
    return type instanceof Type.Int || (type instanceof Type.Decimal exact && exact.isBounded());
  }

  static boolean hasClock(Type type) {
    return type instanceof Type.Time
        || type instanceof Type.Timestamp
        || type instanceof Type.LocalTimestamp;
  }

  static boolean isCounted(Type type) {
    return type instanceof Type.Timestamp || type.equals(Type.DURATION);
  }
}
