package dev.weir.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Stores a header in an error record's decoding notes, as a CSV line, and restores it. */
final class HeaderNotes {
  private static final String HEADER = "header";
  private static final String DELIMITER = "delimiter";

  private HeaderNotes() {}

  static Map<String, String> of(CsvHeader header) {
    String delimiter = Character.toString(header.delimiter());
    StringJoiner line =
        new StringJoiner(
            delimiter, "", delimiter.repeat(header.maxCells() - header.names().size()));
    header.names().forEach(name -> line.add(CellWriter.inQuotes(name)));
    return Map.of(HEADER, line.toString(), DELIMITER, delimiter);
  }

  /** The stored header, or null. The present delimiter and columns settings override it. */
  static @Nullable CsvHeader read(Map<String, String> notes, CsvFormat format) {
    CsvSettings settings = format.settings();
    String noted = notes.getOrDefault(DELIMITER, "");
    byte old = noted.isEmpty() ? format.defaultDelimiter() : (byte) noted.charAt(0);
    byte delimiter = Delimiters.of(settings, old);
    String line = notes.getOrDefault(HEADER, "");
    // Every name is in quotes, so the delimiters after the last quote are those that end each line.
    int end = line.lastIndexOf('"') + 1;
    List<String> names = end == 0 ? List.of() : split(line.substring(0, end), old);
    if (delimiter != old && names.size() == 1) {
      names = split(names.getFirst(), delimiter);
    }
    names = settings.columns().isEmpty() ? names : settings.columns();
    return names.isEmpty()
        ? null
        : new CsvHeader(delimiter, names, names.size() + line.length() - end, null);
  }

  private static List<String> split(String line, byte delimiter) {
    CsvCursor cells = new CsvCursor(CsvSettings.DEFAULT);
    cells.pointAt(ByteBuffer.wrap(line.getBytes(UTF_8)));
    return cells.split(delimiter) != null ? List.of() : cells.lenientTexts().toList();
  }
}
