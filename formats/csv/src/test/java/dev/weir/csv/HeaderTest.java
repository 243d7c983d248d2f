package dev.weir.csv;

import static dev.weir.csv.Tables.assertFailure;
import static dev.weir.csv.Tables.read;
import static dev.weir.csv.Tables.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.weir.api.type.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which row is the header, if any. */
@Tag("no-silent-drop")
final class HeaderTest {
  private static final String BOOKINGS =
      "Buchungstag;Text;Betrag\n02.03.2026;Miete;-800,00\n03.03.2026;Lohn;2.100,00\n";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,alice,2026-01-02,19.99\n2,bob,2026-01-03,5\n",
        "1,alice,2026-01-02,19.99\n",
        "1,alice,n/a\n2,bob,5\n",
        "alice;12,50 €\nbob;3,00 €\n",
        "alice,2026-01-02T10:00:00Z\nbob,2026-01-03T10:00:00Z\n",
        "alice,4 Mar 2026\nbob,5 Mar 2026\n",
        "alice,00112233-4455-6677-8899-aabbccddeeff\nbob,00112233-4455-6677-8899-aabbccddee00\n",
        "alice,1990,2020\nbob,1985,2010\n",
        "alice,2000\nbob,3500\n",
        "alice,9.99 EUR\nbob,5.00 EUR\n",
        "alice,12\nbob,\n",
        "# Exported today\n1,alice\n2,bob\n"
      })
  void aFirstRowThatLooksLikeARecordIsRefusedWithoutItsCells(String file) {
    Throwable refusal = catchThrowable(() -> read(file));

    assertFailure(refusal, "core.configuration.invalid", "set columns", "set header");
    assertThat(refusal).hasMessageNotContaining("alice");
  }

  @Test
  void theSettingHeaderSettlesIt() {
    assertThat(read("a,1\nb,2\n", settings().header(true)))
        .containsExactly(Row.of("a", "b", "1", "2"));
    assertThat(read("a,1\nb,2\n", settings().header(false))).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "country,2024,2025\nDE,83,84\nFR,68,2000\n",
        "country,rank,2024\nDE,1,83.5\nFR,2,68.1\n",
        "country,1/22/20,1/23/20\nDE,0,4\nFR,2,3\n",
        "country,2026-01,2026-02\nDE,0,4\nFR,2,3\n",
        "country,q1,q2\nDE,n/a,n/a\nFR,2,3\n",
        "country,amount\n\nDE,n/a\n\nFR,2\n",
        "country,amount\nDE,1\n\nFR,2\n",
        "country,city\n\nDE,Bonn\n\nFR,Metz\n"
      })
  void namesMayBeYearsOrDatesAndRowsMayBeApart(String file) {
    assertThat(read(file)).map(row -> ((Row) row).get("country")).containsExactly("DE", "FR");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Konto:;XX00\nVon:;01.03.2026\nSaldo:;1.000,00 EUR\n\n",
        "Konto:;XX00;\nVon:;01.03.2026;\nSaldo:;1.000,00 EUR;\n;;\n",
        "Konto:;XX00;Giro\nVon:;01.03.2026;31.03.2026\nSaldo:;1.000,00;EUR\n\n",
        "Konto:;XX00\n\nInhaber:;Al\nVon:;01.03.2026\nBis:;31.03.2026\n\n",
        "Konto;XX00\nInhaber;Al\nVon;01.03.2026\nSaldo;1.000,00 EUR\n\n",
        "Konto;XX00\nVon;01.03.2026\nBis;31.03.2026\nSaldo;1.000,00 EUR\n\n",
        "Konto;XX00\nVon;01.03.2026\n",
        "Konto;XX00\nVon;01.03.2026\nBis;31.03.2026\n\n",
        "Konto;XX00;Giro\nSaldo;1.000,00;EUR\n\n",
        "Konto;XX00;Giro\nVon;01.03.2026;31.03.2026\nSaldo;1.000,00;EUR\n\n",
        "Konto;XX00;Art;Giro;Inhaber;Al\n\n",
        "Umsätze, März 2026\n\nKonto;XX00\nSaldo;1.000,00\n\n"
      })
  void aPreambleIsPassedOver(String preamble) {
    assertThat(read(preamble + BOOKINGS)).hasSize(2).isEqualTo(read(BOOKINGS));
    assertThat(read(preamble + BOOKINGS.substring(0, BOOKINGS.indexOf("\n03.")))).hasSize(1);
  }

  @Test
  void aShortTableIsFoundAboveALongFooter() {
    assertThat(read("Konto:;XX00\n\n" + BOOKINGS + "\nAlt:;1,00\nNeu:;2,00\nZins:;0,00\n"))
        .hasSize(5)
        .startsWith(read(BOOKINGS).toArray());
  }

  @Test
  void paragraphsInACellAreNoRowsWhereverAReadEnds() {
    String row = "Al,\"Dear all,\n\n" + "one, two, three\n".repeat(1_000) + "\"\n";

    assertThat(read("name,text\nBo,Hi\nCy,Ho\n" + row.repeat(9))).hasSize(11);
  }

  @Test
  void aPreambleAboveNoRowsGivesNoRecords() {
    assertThat(read("Konto:;XX00\nVon:;01.03.2026\n\nBuchungstag;Text;Betrag\n")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,city\nAl,Rome\nBo,Oslo\n\nSource: a, b, c\nChecked: d, e, f\n",
        "name,n\nAl,1\n\nBo,NA\nCy,3\n",
        "name,city,team\nAl,Rome,red\nBo,Oslo,red\n\nteam,count\nred,2\n",
        "id;amount\n1;2\n3;4\n\n" + BOOKINGS,
        "Buchung;;Werte\n" + BOOKINGS,
        "name,city\nAl,Rome\n\nExported by,us,today\n"
      })
  void rowsThatMayBeATableAreNotPassedOver(String file) {
    assertFailure(
        catchThrowable(() -> read(file)), "core.configuration.invalid", "setting: header_line");
  }
}
