package dev.weir.csv;

import dev.weir.api.format.InputSchema;
import dev.weir.api.format.Read;
import dev.weir.api.format.Spellings;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/** Makes a header's schema: the name of each column, and how its cells are read. */
final class CsvSchema {
  private static final Type TIME = new Type.Time(9);
  private static final Type TIMESTAMP = new Type.Timestamp(9);
  private static final Type LOCAL_TIMESTAMP = new Type.LocalTimestamp(9);

  private CsvSchema() {}

  static InputSchema<CsvCursor> schemaOf(CsvHeader header, CsvSettings settings) {
    if (header.problem() != null) {
      throw header.problem().toFailure();
    }
    List<String> names =
        HeaderNames.spelledAsTyped(
            HeaderNames.of(header.names(), settings), settings.types().keySet());
    Spellings spellings = settings.spellings(settings.separatorWith(header.delimiter()));
    List<Read.Member<CsvCursor>> members = new ArrayList<>();
    for (String name : names) {
      Type type = settings.types().getOrDefault(name, Type.TEXT);
      int cell = members.size();
      members.add(new Read.Member<>(name, nullOr(type, cell, value(type, cell, spellings))));
    }
    // The schema's tree splits the row, instead of CsvReader.begin(), so that a bad row's error
    // record has the header.
    ToIntFunction<CsvCursor> split =
        cells -> {
          cells.splitAs(header);
          return 0;
        };
    return new InputSchema<>(
        new Read.Union<>(split, List.of(new Read.Fields<>(members))), HeaderNotes.of(header));
  }

  static boolean fitsOneCell(Type type) {
    return !(type.equals(Type.ANY)
        || type instanceof Type.ListOf
        || type instanceof Type.MapOf
        || type instanceof Type.Struct);
  }

  private static Read<CsvCursor> nullOr(Type type, int cell, Read<CsvCursor> value) {
    ToIntFunction<CsvCursor> branch =
        type.equals(Type.TEXT)
            ? cells -> cells.hasText(cell) ? 1 : 0
            : cells -> cells.hasValue(cell) ? 1 : 0;
    return new Read.Union<>(branch, List.of(new Read.Null<>(), value));
  }

  /** Parses the cell as the widest type of its kind. The binding narrows it to the given type. */
  private static Read<CsvCursor> value(Type type, int cell, Spellings spellings) {
    return switch (type) {
      case Type.Simple.BOOL ->
          new Read.OfBoolean<>(cells -> Spellings.toBool(new CellView(cells, cell)));
      case Type.Simple.FLOAT64 ->
          new Read.OfDouble<>(type, cells -> spellings.toDouble(new CellView(cells, cell)));
      case Type.Simple.FLOAT32 ->
          new Read.OfDouble<>(type, cells -> spellings.toFloat(new CellView(cells, cell)));
      case Type.Simple.DATE ->
          leaf(type, type, cells -> spellings.toDate(new CellView(cells, cell)));
      case Type.Int whole when whole.valueClass() == Long.class -> {
        Read<CsvCursor> read =
            new Read.OfLong<>(Type.INT64, cells -> toLong(new CellView(cells, cell), spellings));
        yield whole.equals(Type.INT64) ? read : new Read.Converted<>(read, type);
      }
      case Type.Int _ ->
          leaf(Type.Decimal.UNBOUNDED, type, cells -> spellings.toWhole(new CellView(cells, cell)));
      case Type.Decimal _ ->
          leaf(
              Type.Decimal.UNBOUNDED,
              type,
              cells -> spellings.toDecimal(new CellView(cells, cell)));
      case Type.Time _ -> leaf(TIME, type, cells -> Spellings.toTime(cells.text(cell)));
      case Type.Timestamp _ ->
          leaf(TIMESTAMP, type, cells -> spellings.toInstant(new CellView(cells, cell)));
      case Type.LocalTimestamp _ ->
          leaf(
              LOCAL_TIMESTAMP, type, cells -> spellings.toLocalDateTime(new CellView(cells, cell)));
      case Type.Bytes _ -> leaf(Type.BYTES, type, cells -> toBytes(cells.text(cell)));
      case Type.Simple.UUID ->
          leaf(type, type, cells -> Spellings.toUuid(new CellView(cells, cell)));
      case Type.Simple.TEXT ->
          new Read.OfText<>(
              new Read.OfObject<>(type, cells -> cells.text(cell), _ -> {}),
              (cells, tape) -> cells.slice(cell, tape));
      default -> leaf(Type.TEXT, type, cells -> cells.text(cell));
    };
  }

  private static long toLong(CellView text, Spellings spellings) {
    long plain = Spellings.plainLong(text);
    try {
      return plain == Spellings.NOT_A_PLAIN_LONG ? spellings.toWhole(text).longValueExact() : plain;
    } catch (ArithmeticException _) {
      throw CsvFailures.invalid(
          text.toString(),
          "the number is not whole, or is outside the range of int64",
          "Correct the value, or make the type decimal.");
    }
  }

  private static Read<CsvCursor> leaf(Type given, Type wanted, Function<CsvCursor, Object> read) {
    Read<CsvCursor> leaf = new Read.OfObject<>(given, read, _ -> {});
    return given.equals(wanted) ? leaf : new Read.Converted<>(leaf, wanted);
  }

  private static byte[] toBytes(String text) {
    try {
      return Base64.getDecoder().decode(text);
    } catch (IllegalArgumentException _) {
      throw CsvFailures.invalid(text, "the text is not Base64", "Write bytes in Base64.");
    }
  }
}
