package dev.weir.acceptance.fusion;

import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tables that most records of a type fit. */
record RandomTables(Dice dice, boolean ignoresUnknownFields) {
  Type.Struct columnsFor(Type.Struct records) {
    List<Field> columns = new ArrayList<>();
    for (Field field : records.fields()) {
      if (columns.isEmpty() || !ignoresUnknownFields || !dice.oneIn(4)) {
        String other = RandomRecords.respelled(dice, field.name());
        boolean isFree =
            Stream.concat(records.fields().stream(), columns.stream())
                .noneMatch(each -> each.name().equals(other));
        columns.add(
            new Field(
                isFree && dice.oneIn(6) ? other : field.name(),
                columnFor(field.type()),
                allows(field.nullable()),
                allows(field.optional())));
      }
    }
    if (dice.oneIn(4)) {
      columns.add(new Field("unfilled", Type.TEXT, dice.oneIn(2), true));
    }
    return new Type.Struct(dice.shuffled(columns), false);
  }

  private Type columnFor(Type type) {
    if (dice.oneIn(20)) {
      return Type.ANY;
    }
    return switch (type) {
      case Type.Struct _ when dice.oneIn(10) -> new Type.MapOf(Type.TEXT, Type.ANY, true);
      case Type.Struct struct -> columnsFor(struct);
      case Type.ListOf(Type element, boolean nullable) ->
          new Type.ListOf(columnFor(element), allows(nullable));
      case Type.MapOf(Type key, Type value, boolean nullable) ->
          new Type.MapOf(key, columnFor(value), allows(nullable));
      case Type.Simple.ANY -> dice.pick(Type.ANY, Type.ANY, Type.ANY, Type.TEXT);
      default -> scalarFor(dice, type);
    };
  }

  private boolean allows(boolean isNeeded) {
    return isNeeded ? !dice.oneIn(20) : dice.oneIn(3);
  }

  /** A type to which most values of a scalar type convert. */
  static Type scalarFor(Dice dice, Type type) {
    Type other =
        switch (type) {
          case Type.Int _ ->
              dice.pick(
                  Type.INT8,
                  Type.INT32,
                  new Type.Int(32, false),
                  new Type.Int(64, false),
                  new Type.Int(128, true),
                  new Type.Decimal(18, 2),
                  Type.FLOAT32,
                  Type.FLOAT64);
          case Type number when Number.class.isAssignableFrom(number.valueClass()) ->
              dice.pick(
                  new Type.Decimal(9, 2),
                  new Type.Decimal(38, 20),
                  Type.Decimal.UNBOUNDED,
                  dice.oneIn(4) ? Type.INT64 : Type.FLOAT64,
                  Type.FLOAT32);
          case Type.Timestamp _ -> new Type.Timestamp(dice.pick(0, 3, 6, 9));
          case Type.Simple.TEXT -> dice.oneIn(3) ? Type.BYTES : type;
          default -> type;
        };
    return dice.pick(type, type, other, other, Type.TEXT);
  }
}
