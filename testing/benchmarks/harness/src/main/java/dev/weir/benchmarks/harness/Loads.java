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
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Times loading one CSV file with {@code ./weir} and with each database's own tool, by the clock.
 */
@Command(name = "scripts/benchmark loads", showDefaultValues = true, sortOptions = false)
public final class Loads implements Callable<Integer> {
  private static final int ROUNDS = 3;
  private static final String NEW_TABLE =
      "DROP TABLE IF EXISTS orders; CREATE TABLE orders (id bigint, customer_id bigint, placed_on date,"
          + " country text, product text, quantity integer, price double precision, note text)";
  private static final String DIGEST =
      "SELECT count(*), sum(id), sum(quantity), sum(length(note)), max(placed_on), max(price) FROM orders";

  @Option(names = "--work", hidden = true, description = "An empty folder to work in.")
  Path folder = Path.of("");

  @Option(names = "--rows", description = "Rows in the file.")
  int rows = 5_000_000;

  @Option(
      names = "--databases",
      split = ",",
      paramLabel = "NAME",
      description = "Of sqlite and postgresql.")
  List<Target> targets = List.of(Target.values());

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  enum Target {
    SQLITE,
    POSTGRESQL
  }

  /** {@code sql} is a command that takes one statement as its last argument. */
  private record Database(String name, String jdbcUrl, List<String> sql, String load) {}

  private Loads() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Loads()).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    writeCsv();
    for (Target target : targets) {
      switch (target) {
        case SQLITE -> compareOnSqlite();
        case POSTGRESQL -> compareOnPostgres();
      }
    }
    return 0;
  }

  private void compareOnSqlite() throws IOException, InterruptedException {
    String file = folder.resolve("orders.db").toString();
    compare(
        new Database(
            "SQLite",
            "jdbc:sqlite:" + file,
            List.of("sqlite3", file),
            ".import --csv --skip 1 " + csv() + " orders"));
  }

  private void compareOnPostgres() throws IOException, InterruptedException {
    try (PostgresServer server = PostgresServer.start()) {
      String url =
          "postgresql://127.0.0.1:%d/postgres?user=%s&password=%s"
              .formatted(server.port(), PostgresServer.USER, PostgresServer.PASSWORD);
      compare(
          new Database(
              "PostgreSQL",
              "jdbc:" + url,
              List.of("psql", "-XAtq", url, "-c"),
              "\\copy orders from " + csv() + " csv header"));
    }
  }

  private Path csv() {
    return folder.resolve("orders.csv");
  }

  private void writeCsv() throws IOException {
    Random random = new Random(1);
    try (Writer out = Files.newBufferedWriter(csv())) {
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
    weir.environment().putAll(Map.of("CSV_FILE", csv().toString(), "JDBC_URL", database.jdbcUrl));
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
