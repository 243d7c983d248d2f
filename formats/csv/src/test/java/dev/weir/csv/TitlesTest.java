package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.type.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lines above the header. */
@Tag("no-silent-drop")
final class TitlesTest {
  private static final String TAGS = "tags\nred\nred|blue\ngreen|blue\ngreen\nred\nblue\n";
  private static final String TITLED = "Orders\n\nid,name\n1,Al\n2,Bo\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name\nSmith, John\nDoe, Jane\nAl\n",
        "email\nann@x.org\nbob@x.org,cy@x.org\ndee@x.org,e@x.org\n",
        "# name,city\nAl,Rome\nBo,Oslo\n"
      })
  void aLineThatMayBeTitleOrHeaderStopsTheFile(String file) {
    assertFailure(
        catchThrowable(() -> read(file)), "core.configuration.invalid", "setting: header_line");
  }

  @Test
  void theHeaderLineSettlesTheDoubt() {
    assertThat(read("Staff\nMarch\nname;city\nAl;Rome\n", settings().headerLine(3)))
        .containsExactly(Row.of("name", "Al", "city", "Rome"));
  }

  @Test
  void aSingleColumnMayHaveSomeValuesWithADelimiter() {
    assertThat(read(TAGS)).hasSize(6).startsWith(Row.of("tags", "red"), Row.of("tags", "red|blue"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Staff\nname,id\nAl,1001\n",
        "Staff list\nname,city,team\nAl,Rome,red\n",
        "Staff\nname;city\nAl;Rome",
        "Staff, March\nname;city\nAl;Rome\n",
        "Staff\nMarch\nNorth\nDraft\n\nname,city\nAl,Rome\n",
        "#Source: here, there\nname,id\nAl,1001\n",
        "Staff,\nname,city\nAl,Rome\n",
        "Staff\n\nname,city\nAl,Rome\n",
        "# Staff\nname,city\nAl,Rome\n"
      })
  void aClearTitleIsPassedOver(String file) {
    assertThat(read(file)).map(row -> ((Row) row).get("name")).containsExactly("Al");
  }

  @Test
  void aTitleAboveWordsIsPassedOverWhereverAReadEnds() {
    for (int length = 1; length < 120; length += 7) {
      String rows = ("Al".repeat(length) + ",Rome\n").repeat(99);
      assertThat(read("Staff\nname,city\n" + rows)).hasSize(99).allMatch(Row.class::isInstance);
    }
  }

  @Test
  void aNameMayBeginWithAHash() {
    assertThat(read("#name,city\nAl,Rome\n"))
        .containsExactly(Row.of("#name", "Al", "city", "Rome"));
  }

  @Test
  void aWideFooterBelowATableIsOneBadRow() {
    assertThat(read("id,n\n1,2\n3,4\n\nSource: us, them, others\n"))
        .hasSize(3)
        .startsWith(Row.of("id", "1", "n", "2"), Row.of("id", "3", "n", "4"));
    assertThat(read("name;city\nAl;Rome\nBo;Oslo\n\nSource: us, them\n"))
        .hasSize(3)
        .startsWith(Row.of("name", "Al", "city", "Rome"));
  }

  @Test
  void passingOverLinesIsLoggedOnceWithoutTheirText() {
    assertThat(logOf(() -> read(TITLED)))
        .singleElement()
        .asString()
        .startsWith("WARNING Line 3 ")
        .contains("header_line")
        .doesNotContain("Orders");
    assertThat(logOf(() -> read(TITLED, settings().headerLine(3)))).isEmpty();
    assertThat(logOf(() -> read("id,name\n1,Al\n"))).isEmpty();
  }

  @Test
  void messagesShareOneWarning() {
    CsvReader reader = Tables.reader(CsvSettings.DEFAULT);
    Runnable message = () -> Tables.readMessage(TITLED.getBytes(UTF_8), reader);
    assertThat(logOf(message)).hasSize(1);
    assertThat(logOf(message)).isEmpty();
  }

  private static List<String> logOf(Runnable action) {
    List<String> lines = new ArrayList<>();
    Logger logger = Logger.getLogger("dev.weir");
    logger.setFilter(
        entry -> {
          lines.add(entry.getLevel() + " " + entry.getMessage());
          return false;
        });
    try {
      action.run();
    } finally {
      logger.setFilter(null);
    }
    return lines;
  }
}
