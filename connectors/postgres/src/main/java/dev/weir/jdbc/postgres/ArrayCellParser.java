package dev.weir.jdbc.postgres;

import dev.weir.api.error.WeirException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses a cell that holds an array in PostgreSQL's text form: {@code {1,NULL,"a \"b\""}}. */
final class ArrayCellParser {
  private final CellCursor cell;
  private final Function<CellCursor, ? extends @Nullable Object> elementReader;
  private final CellCursor element = new CellCursor();
  private final byte[] buffer;
  private int at;

  ArrayCellParser(CellCursor cell, Function<CellCursor, ? extends @Nullable Object> elementReader) {
    this.cell = cell;
    this.elementReader = elementReader;
    this.buffer = new byte[cell.length()];
  }

  /** Checks the dimensions, because the server does not enforce those that a column declares. */
  List<@Nullable Object> read(int dimensions) {
    if (cell.at(at++) != '{') {
      throw wrongDimensions();
    }
    List<@Nullable Object> items = new ArrayList<>();
    while (cell.at(at) != '}') {
      items.add(dimensions > 1 ? read(dimensions - 1) : readElement());
      at += cell.at(at) == ',' ? 1 : 0;
    }
    at++;
    return Collections.unmodifiableList(items);
  }

  private @Nullable Object readElement() {
    boolean quoted = cell.at(at) == '"';
    at += quoted ? 1 : 0;
    int length = 0;
    while (quoted ? cell.at(at) != '"' : cell.at(at) != ',' && cell.at(at) != '}') {
      if (at >= cell.length() || (!quoted && cell.at(at) == '{')) {
        throw wrongDimensions();
      }
      at += cell.at(at) == '\\' ? 1 : 0;
      buffer[length++] = cell.at(at++);
    }
    at += quoted ? 1 : 0;
    element.pointAt(buffer, 0, length);
    boolean isNull = !quoted && element.at(0) == 'N' && element.asText().equals("NULL");
    return isNull ? null : elementReader.apply(element);
  }

  private WeirException wrongDimensions() {
    return cell.unrepresentable(
        "the array has other dimensions than its column, or does not start at 1");
  }
}
