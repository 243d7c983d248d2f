package dev.weir.examples.orders;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.api.report.ErrorRecord;
import dev.weir.api.report.ExitReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Runs both {@link Orders} pipelines, and shows their tables and error records. */
public final class Quickstart {
  private static final int ROWS_SHOWN = 10;

  private Quickstart() {}

  /** The arguments are the input file and the data directory. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path input = Path.of(arguments[0]);
    Path data = Files.createDirectories(Path.of(arguments[1]));
    String url = "jdbc:sqlite:" + data.resolve("orders.db");
    run(Orders.typed(input, url), data, url, "orders");
    run(Orders.open(input, url), data, url, "raw_orders");
    System.out.println("The database is " + data.resolve("orders.db"));
  }

  private static void run(Pipeline<?> pipeline, Path data, String url, String table)
      throws SQLException {
    ExitReport report = pipeline.dataDirectory(data).run();
    System.out.println(report);
    try (Stream<ErrorRecord> errors = ErrorFiles.of(data, report.pipeline()).read()) {
      errors.limit(ROWS_SHOWN).forEach(Quickstart::print);
    }
    if (report.exitCode() != 0) {
      System.exit(report.exitCode());
    }
    printTable(url, table);
  }

  private static void print(ErrorRecord error) {
    System.out.printf(
        "  line %d, %s: %s%n", error.position().line(), error.code(), error.explanation());
  }

  private static void printTable(String url, String table) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows =
            statement.executeQuery("SELECT * FROM " + table + " LIMIT " + ROWS_SHOWN)) {
      System.out.println("Table " + table + ":");
      while (rows.next()) {
        StringJoiner line = new StringJoiner(", ", "  ", "");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          line.add(rows.getMetaData().getColumnName(column) + "=" + rows.getString(column));
        }
        System.out.println(line);
      }
      System.out.println();
    }
  }
}
