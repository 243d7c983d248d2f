package dev.weir.acceptance.fusion;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Types of records, and scalars of those types. */
record RandomRecords(Dice dice) {
  static final List<String> NAMES =
      List.of(
          "id userId unitPrice status kind name note qty seenAt tags items geo e E line_no lineNo"
              .split(" "));

  static final List<Type> SCALARS =
      List.of(
          Type.INT64,
          Type.INT64,
          Type.INT32,
          Type.TEXT,
          Type.TEXT,
          Type.TEXT,
          Type.BOOL,
          Type.FLOAT64,
          Type.FLOAT32,
          new Type.Decimal(12, 2),
          new Type.Timestamp(3),
          new Type.LocalTimestamp(3),
          new Type.Time(3),
          Type.DATE,
          Type.UUID,
          Type.BYTES);

  private static final String[] TEXTS = {
    "", "a", "ab", "banana", "Web", "EUR", "é😀a", "Zürich az@[`{AZ", "a,b", "say \"hi\"\n\\", " 7 "
  };

  private static final String[] ODD_TEXTS = {
    RecordingTable.REFUSED_TEXT, "12", "1\u00a0234", "true", "2026-03-04", "\0", "long ".repeat(300)
  };

  /** A struct with up to this many levels of structs, lists and maps below it. */
  Type.Struct struct(int minFields, int depth) {
    return new Type.Struct(
        dice.some(minFields, minFields + 4, NAMES).stream()
            .map(name -> new Field(name, type(depth), dice.oneIn(4), dice.oneIn(6)))
            .toList(),
        false);
  }

  /** The type {@code any} stands for a union, or for a field whose type varies. */
  private Type type(int depth) {
    return switch (depth == 0 ? -1 : dice.below(14)) {
      case 0, 1 -> struct(1, depth - 1);
      case 2, 3 -> new Type.ListOf(struct(1, depth - 1), dice.oneIn(5));
      case 4, 5 -> new Type.ListOf(type(depth - 1), dice.oneIn(5));
      case 6 -> new Type.MapOf(Type.TEXT, type(depth - 1), dice.oneIn(5));
      case 7 -> Type.ANY;
      default -> dice.pick(SCALARS);
    };
  }

  /** The keys of one map. */
  List<String> keys() {
    return dice.some(0, 3, List.of("a", "ab", "id", "é"));
  }

  /** A plain value. Bytes are given as their text. */
  Object scalar(Type type) {
    boolean isOdd = dice.isOdd();
    Instant time = Instant.ofEpochMilli(dice.below(2_000_000) * 1_000_000L + dice.pick(0, 250));
    return switch (type) {
      case Type.Int(int bits, _) when isOdd ->
          dice.pick(-1L << (bits - 1), ~(-1L << (bits - 1)), -1L, 0L, 300L);
      case Type.Int _ -> 1L + dice.below(dice.pick(3, 100));
      case Type.Decimal _ -> BigDecimal.valueOf(isOdd ? -999_999_999_999L : dice.below(9_999), 2);
      case Type.Timestamp _ -> time;
      case Type.LocalTimestamp _ -> LocalDateTime.ofInstant(time, ZoneOffset.UTC);
      case Type.Time _ -> LocalTime.ofInstant(time, ZoneOffset.UTC);
      case Type.Simple.DATE -> LocalDate.ofInstant(time, ZoneOffset.UTC);
      case Type.Simple.BOOL -> dice.oneIn(2);
      case Type.Simple.UUID -> new UUID(dice.below(1_000), -dice.below(1_000));
      case Type.Simple.FLOAT32, Type.Simple.FLOAT64 ->
          isOdd ? dice.pick(Double.NaN, -0.0, 1e300, 1e-50) : dice.pick(0.1, 2.5, 7.0, -12.75);
      default -> dice.pick(isOdd ? ODD_TEXTS : TEXTS);
    };
  }

  /** Another name that binds to this one. */
  static String respelled(Dice dice, String name) {
    String snake = name.replaceAll("(?<=[a-z])([A-Z])", "_$1");
    return dice.pick(snake.toLowerCase(Locale.ROOT), snake.toUpperCase(Locale.ROOT));
  }
}
