package dev.weir.csv;

import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What PostgreSQL's COPY and MySQL's SELECT INTO OUTFILE write. */
@Tag("exact-values")
final class DatabaseExportsTest {
  private static CsvSettings.Builder export(String delimiter) {
    return settings().backslashEscapes(true).delimiter(delimiter).columns(List.of("a", "b"));
  }

  private static Row row(Object a, Object b) {
    return Row.of("a", a, "b", b);
  }

  @Test
  void postgresTextKeepsEveryValue() {
    String file =
        """
        C:\\\\tmp\\\\\t\\N
        a\\tb\\nc\\r\t\\\\N
        "quoted"\t "open
        \t
        \\.
        """;

    assertThat(read(file, export("tab")))
        .containsExactly(
            row("C:\\tmp\\", null),
            row("a\tb\nc\r", "\\N"),
            row("\"quoted\"", " \"open"),
            row("", ""));
  }

  @Test
  void mysqlEscapesTheDelimiterAndTheLineBreakThemselves() {
    String file = "a\\\tb\tone\r\\\ntwo\rthree\n\\012\t\\N\n";

    assertThat(read(file, export("tab")))
        .containsExactly(row("a\tb", "one\r\ntwo\rthree"), row("\0" + "12", null));
    assertThat(Tables.frames(file, export("tab").build())).map(Frame::line).containsExactly(1L, 3L);
  }

  @Test
  void mysqlEscapesQuotesInQuotes() {
    String file = "\"say \\\"hi\\\", \\\r\nthen\",\"C:\\\\\"\r\n\"\",\\N\r\n";
    List<Row> rows = List.of(row("say \"hi\", \r\nthen", "C:\\"), row("", null));

    assertThat(read(file, export(","))).isEqualTo(rows);
    assertThat(
            read(
                file.replace("\",\"", "\"\t\"").replace(",\\N", "\t\\N"),
                export("tab").quoting(true)))
        .isEqualTo(rows);
  }

  @Test
  void aHeaderGivesTheDelimiterAndTypesApply() {
    CsvSettings.Builder typed =
        settings().backslashEscapes(true).types(Map.of("a", Type.BOOL, "b", new Type.Timestamp(6)));

    assertThat(read("a\tb\nt\t2026-03-01 10:00:00.5+01\n\\N\t\\N\n", typed))
        .containsExactly(row(true, Instant.parse("2026-03-01T09:00:00.5Z")), row(null, null));
  }
}
