package dev.weir.examples.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.ErrorFiles;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class OrdersTest {
  private static final Path SAMPLE = Path.of("data/orders.jsonl");

  @TempDir Path folder;

  @Test
  void recordsArriveExactlyAndBadOnesAreKept() throws SQLException {
    ExitReport report = Orders.typed(SAMPLE, url()).dataDirectory(folder).run();

    assertThat(report.counts()).hasToString("read 6, written 3, filtered 1, skipped 0, errors 2");
    assertThat(query("SELECT concat_ws('|', id, customer, amount, placedAt) FROM orders"))
        .containsExactly(
            "1|northwind|19.90|2026-03-01T09:30:00Z",
            "2|harbour-books|250.00|2026-03-01T10:02:17Z",
            "6|café-du-pont|12.60|2026-03-02T08:00:00.250Z");
    try (Stream<ErrorRecord> errors = ErrorFiles.of(folder, "orders").read()) {
      assertThat(errors)
          .extracting(error -> error.position().line(), ErrorRecord::stage, ErrorRecord::code)
          .containsExactly(
              tuple(4L, "validate", "record.check.failed"),
              tuple(5L, "decode", "record.value.invalid"));
    }
  }

  @Test
  void openStructsKeepEveryField() throws SQLException {
    ExitReport report = Orders.open(SAMPLE, url()).dataDirectory(folder).run();

    assertThat(report.counts().written()).isEqualTo(6);
    assertThat(query("SELECT concat_ws('|', line, placed_at, coupon) FROM raw_orders WHERE id > 4"))
        .containsExactly("5|yesterday", "6|2026-03-02T08:00:00.250Z|SPRING");
  }

  @Test
  void secondRunReadsOnlyWhatIsNew() throws Exception {
    Path input = Files.copy(SAMPLE, folder.resolve("orders.jsonl"));
    Orders.typed(input, url()).dataDirectory(folder).run();
    Files.writeString(
        input,
        "{\"id\":1,\"customer\":\"northwind\",\"amount\":21,\"placed_at\":\"2026-03-03T00:00:00Z\"}\n",
        StandardOpenOption.APPEND);

    ExitReport report = Orders.typed(input, url()).dataDirectory(folder).run();

    assertThat(report.counts().read()).isEqualTo(1);
    assertThat(query("SELECT amount FROM orders WHERE id = 1")).containsExactly("21");
  }

  private String url() {
    return "jdbc:sqlite:" + folder.resolve("orders.db");
  }

  private List<String> query(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url());
        ResultSet rows = connection.createStatement().executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
