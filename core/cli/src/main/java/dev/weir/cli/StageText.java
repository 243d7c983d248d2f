package dev.weir.cli;

import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.steps.Preview;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Formats one stage of a preview: its output, and its filtered and failed records. */
final class StageText {
  private static final int MAX_CELL = 40;
  private static final int MAX_RECORD = 160;

  private StageText() {}

  static String of(Preview.Stage stage) {
    StringJoiner lines = new StringJoiner("\n  ", "", "\n\n");
    lines.add(heading(stage));
    table(stage.records()).forEach(lines::add);
    for (Row record : stage.filtered()) {
      lines.add("filtered, as " + stage.whyFiltered() + ": " + brief(record));
    }
    for (Preview.Failure failure : stage.failed()) {
      String place = failure.line() == 0 ? "" : " at line " + failure.line();
      lines.add(
          "failed" + place + ": " + failure.code() + ": " + Terminal.escape(failure.explanation()));
      if (failure.record() != null) {
        lines.add("  " + brief(failure.record()));
      }
    }
    stage.unseen().forEach(field -> lines.add(Terminal.escape(field.sentence())));
    return lines.toString();
  }

  private static String heading(Preview.Stage stage) {
    int count = stage.records().size();
    return stage.name()
        + ": "
        + count
        + (count == 1 ? " record" : " records")
        + (stage.filtered().isEmpty() ? "" : ", " + stage.filtered().size() + " filtered")
        + (stage.failed().isEmpty() ? "" : ", " + stage.failed().size() + " failed");
  }

  /** An absent field leaves its cell empty. */
  private static List<String> table(List<Row> records) {
    List<String> names =
        records.stream().flatMap(record -> record.names().asList().stream()).distinct().toList();
    TextTable<Row> table = new TextTable<>(records);
    for (String name : names) {
      table.column(
          shortened(name, MAX_CELL), row -> row.containsKey(name) ? cell(row.get(name)) : "");
    }
    return names.isEmpty() ? List.of() : table.lines();
  }

  /** Text is in quotes, so that it cannot be mistaken for a number or a time. */
  private static String cell(@Nullable Object value) {
    return shortened(value instanceof Temporal ? value.toString() : Json.text(value), MAX_CELL);
  }

  private static String brief(Row record) {
    return shortened(Json.text(record), MAX_RECORD);
  }

  private static String shortened(String raw, int max) {
    String text = Terminal.escape(raw);
    return TextTable.length(text) <= max
        ? text
        : text.substring(0, text.offsetByCodePoints(0, max - 3)) + "...";
  }
}
