package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.frames;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Framing.Frame;
import dev.weir.api.type.Row;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("no-silent-drop")
final class BadRowsTest {
  private static final Row FIRST = Row.of("a", "1", "b", "x");
  private static final Row LAST = Row.of("a", "3", "b", "z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2|has 1 cell, but there are 2 columns",
        "2,y,more|has 3 cells",
        "2,y,|has 3 cells",
        "'2,\"y\nand\",more'|has 3 cells",
        "2,\"y\"s|text follows the closing quote of cell 2",
        "2,\"y|the quote that opens cell 2 is not closed",
        "\"2,y|the quote that opens cell 1 is not closed"
      })
  void oneBadRowIsOneError(String row, String reason) {
    for (String last : List.of("3,z", "3,\"z\"\n")) {
      List<Object> results = read("a,b\n1,x\n" + row + "\n" + last);
      assertThat(results).hasSize(3).startsWith(FIRST).endsWith(LAST);
      assertFailure(results.get(1), "record.decode.failed", reason);
    }
  }

  @Test
  void aBadFirstRowSparesTheRest() {
    for (String row : List.of("2", "p,q,r", "\"2,y", "p;q;r")) {
      assertThat(read("a,b\n" + row + "\n1,x\n3,z\n")).hasSize(3).endsWith(FIRST, LAST);
    }
  }

  @Test
  void aQuoteInsideACellIsText() {
    assertThat(read("a,b\n27\" wide,x\n3,z"))
        .containsExactly(Row.of("a", "27\" wide", "b", "x"), LAST);
  }

  @Test
  void anUnclosedQuoteDoesNotSwallowALargeFile() {
    String row = "3," + "z".repeat(1_000) + "\n";
    List<Frame> frames =
        frames("a,b\n2,\"y\n" + row.repeat(6_000), settings().maxRecordSize(2_000).build());
    assertThat(frames).hasSize(6_001).allMatch(frame -> frame.defect() == null);
    assertThat(frames.getLast().line()).isEqualTo(6_002);
  }

  @Test
  void quotesThatNeverEndAreSearchedOnce() {
    assertThat(frames("a,b\n" + "x\",\"\n".repeat(200_000), CsvSettings.DEFAULT)).hasSize(200_000);
  }

  @Test
  void aRowOverTheLimitIsOneError() {
    for (String cell :
        List.of("y".repeat(99), "\"" + "y,y\n".repeat(99) + "\"", "y".repeat(5 << 20))) {
      List<Object> results =
          read("a,b\r\n1,x\r\n2," + cell + "\r\n3,z", settings().maxRecordSize(100));
      assertThat(results).hasSize(3).startsWith(FIRST).endsWith(LAST);
      assertFailure(results.get(1), "record.decode.failed", "max_record_size");
    }
  }

  @Test
  void aRowOfCountlessCellsIsOneError() {
    assertFailure(
        read("a,b\n" + "x,".repeat(99_999)).getFirst(), "record.decode.failed", "100000 cells");
  }
}
