package dev.weir.benchmarks.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Times loading one CSV file with {@code ./weir} and with each database's own tool, by the clock.
 */
public final class Loads {
  private static final int ROUNDS = 3;
  private static final String NEW_TABLE =
      "DROP TABLE IF EXISTS orders; CREATE TABLE orders (id bigint, customer_id bigint, placed_on date,"
          + " country text, product text, quantity integer, price double precision, note text)";
  private static final String DIGEST =
      "SELECT count(*), sum(id), sum(quantity), sum(length(note)), max(placed_on), max(price) FROM orders";

  private final Path folder;
  private final Path csv;

  /** {@code sql} is a command that takes one statement as its last argument. */
  private record Database(String name, String jdbcUrl, List<String> sql, String load) {}

  private Loads(Path folder) {
    this.folder = folder;
    this.csv = folder.resolve("orders.csv");
  }

  /** The arguments are an empty folder to work in, and the number of rows. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Loads loads = new Loads(Path.of(arguments[0]));
    loads.writeCsv(Integer.parseInt(arguments[1]));
    String file = loads.folder.resolve("orders.db").toString();
    loads.compare(
        new Database(
            "SQLite",
            "jdbc:sqlite:" + file,
            List.of("sqlite3", file),
            ".import --csv --skip 1 " + loads.csv + " orders"));
    try (PostgresServer server = PostgresServer.start()) {
      String url =
          "postgresql://127.0.0.1:%d/postgres?user=%s&password=%s"
              .formatted(server.port(), PostgresServer.USER, PostgresServer.PASSWORD);
      loads.compare(
          new Database(
              "PostgreSQL",
              "jdbc:" + url,
              List.of("psql", "-XAtq", url, "-c"),
              "\\copy orders from " + loads.csv + " csv header"));
    }
  }

  private void writeCsv(int rows) throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(csv)) {
      out.write("id,customer_id,placed_on,country,product,quantity,price,note\n");
      for (int id = 0; id < rows; id++) {
        out.write(
            String.join(
                ",",
                Integer.toString(id),
                Integer.toString(random.nextInt(1_000_000)),
                LocalDate.ofEpochDay(20_000 + random.nextInt(700)).toString(),
                List.of("BR", "DE", "IN", "US").get(random.nextInt(4)),
                "product-" + random.nextInt(5_000),
                Integer.toString(1 + random.nextInt(9)),
                BigDecimal.valueOf(random.nextInt(100_000), 2).toString(),
                "\"gate "
                    + random.nextInt(99)
                    + ", ref "
                    + Long.toHexString(random.nextLong())
                    + "\"\n"));
      }
    }
  }

  private void compare(Database database) throws IOException, InterruptedException {
    ProcessBuilder weir =
        new ProcessBuilder(
            "./weir",
            "run",
            "--from-start",
            "--data-dir",
            folder.toString(),
            "testing/benchmarks/yaml/load.yaml");
    weir.environment().putAll(Map.of("CSV_FILE", csv.toString(), "JDBC_URL", database.jdbcUrl));
    List<ProcessBuilder> contenders = List.of(weir, statement(database, database.load));
    double[][] seconds = new double[contenders.size()][ROUNDS];
    Set<String> digests = new HashSet<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < contenders.size(); i++) {
        run(statement(database, NEW_TABLE));
        long start = System.nanoTime();
        run(contenders.get(i));
        seconds[i][round] = (System.nanoTime() - start) / 1e9;
        digests.add(run(statement(database, DIGEST)));
      }
    }
    if (digests.size() != 1) {
      throw new IllegalStateException("The loads gave different tables: " + digests);
    }
    Arrays.stream(seconds).forEach(Arrays::sort);
    double ours = seconds[0][ROUNDS / 2];
    double theirs = seconds[1][ROUNDS / 2];
    System.out.printf(
        "%s: weir %.2f s, its own tool %.2f s, ratio %.2f%n",
        database.name, ours, theirs, ours / theirs);
  }

  private static ProcessBuilder statement(Database database, String statement) {
    return new ProcessBuilder(Stream.concat(database.sql.stream(), Stream.of(statement)).toList());
  }

  private static String run(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command.command().getFirst() + " failed:\n" + output);
    }
    return output;
  }
}
