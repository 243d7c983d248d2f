package dev.weir.benchmarks.changes;

import dev.weir.testservers.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's command line. Progress goes to standard error, results to standard output. */
@Command(
    name = "scripts/benchmark changes",
    description = "Times a PostgreSQL snapshot and a stream of changes, in Weir and in Debezium.",
    showDefaultValues = true)
public final class ChangesBenchmark implements Callable<Integer> {
  private static final String INSERT =
      """
      INSERT INTO orders SELECT i, i %% 50, 'customer-' || i %% 100000,
        (ARRAY['new', 'paid', 'shipped'])[i %% 3 + 1], i %% 100000 / 100.0, i %% 2 = 0,
        '2025-01-01Z'::timestamptz + i * interval '1.001 s', CASE WHEN i %% 4 > 0 THEN md5(i::text) END
      FROM generate_series(%s, %s) i
      """;

  private static final List<String> CONTENDERS = List.of("changes.WeirJob", "debezium.DebeziumJob");

  @Option(names = "--rows", description = "Rows of the snapshot, and changes of the stream.")
  int rows = 1_000_000;

  @Option(names = "--rounds", description = "Timed runs of each contender.")
  int rounds = 3;

  @Option(names = "--snapshot-only", description = "Leave out the stream of changes.")
  boolean snapshotOnly;

  @Option(names = "-D", description = "Overrides a property of Debezium's.")
  Map<String, String> properties = new HashMap<>();

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  /** What a contender must count. */
  private record Expected(long rows, long checksum) {}

  /** The seconds from the first row to the last, and of the whole process. */
  private record Timing(double flowing, double whole) {}

  private interface Round {
    Timing run(int contender) throws IOException, InterruptedException;
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ChangesBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path work = Files.createTempDirectory(Path.of("testing/benchmarks/changes/target"), "run-");
    System.out.println("| Workload | Weir, rows/s | Debezium, rows/s | Ratio | Whole process |");
    System.out.println("| --- | ---: | ---: | ---: | ---: |");
    try (PostgresServer server = PostgresServer.start()) {
      server.query(
          """
          CREATE TABLE orders (id bigint PRIMARY KEY, quantity int, customer text, status text,
            amount numeric(12, 2), paid boolean, placed_at timestamptz, note text);
          CREATE PUBLICATION orders FOR TABLE orders
          """);
      if (!snapshotOnly) {
        timeChanges(server, work);
      }
      timeSnapshot(server, work);
    }
    return 0;
  }

  /** Each contender first takes a snapshot of one row. Every round resumes from a copy of that. */
  private void timeChanges(PostgresServer server, Path work)
      throws IOException, InterruptedException {
    server.query(INSERT.formatted(1, 1));
    for (int contender = 0; contender < CONTENDERS.size(); contender++) {
      run(
          server,
          contender,
          "base" + contender,
          work.resolve("base" + contender),
          new Expected(1, 2));
    }
    int transactions = rows / 100;
    // Each transaction has 60 inserts, 30 updates and 10 deletes, of rows of its own.
    server.query(
        """
        DO $$ BEGIN SET synchronous_commit = off; FOR n IN 1..%d LOOP
          %s;
          UPDATE orders SET status = 'returned' WHERE id BETWEEN n * 100 AND n * 100 + 29;
          DELETE FROM orders WHERE id BETWEEN n * 100 + 30 AND n * 100 + 39;
          COMMIT;
        END LOOP; END $$
        """
            .formatted(transactions, INSERT.formatted("n * 100", "n * 100 + 59")));
    settle(server);
    long checksum =
        LongStream.range(100, (transactions + 1) * 100L)
            .filter(id -> id % 100 < 60)
            .map(id -> (id % 100 < 30 ? 2 : 1) * (id + id % 50) + (id % 100 / 10 == 3 ? id : 0))
            .sum();
    Expected expected = new Expected(transactions * 100L, checksum);
    compare(
        "changes",
        expected,
        contender -> {
          Path state = Files.createTempDirectory(work, "state-");
          String base = work.resolve("base" + contender) + "/.";
          new ProcessBuilder("cp", "-R", base, state.toString()).start().waitFor();
          server.query("SELECT pg_copy_logical_replication_slot('base" + contender + "', 'timed')");
          return runAndDropSlot(server, contender, state, expected);
        });
  }

  private void timeSnapshot(PostgresServer server, Path work)
      throws IOException, InterruptedException {
    server.query("TRUNCATE orders; " + INSERT.formatted(1, rows));
    settle(server);
    String checksum = server.query("SELECT sum(id + quantity) FROM orders").getFirst();
    Expected expected = new Expected(rows, Long.parseLong(checksum));
    compare(
        "snapshot",
        expected,
        contender ->
            runAndDropSlot(server, contender, Files.createTempDirectory(work, "state-"), expected));
  }

  private static void settle(PostgresServer server) {
    server.query("VACUUM ANALYZE orders");
    server.query("CHECKPOINT");
  }

  private void compare(String workload, Expected expected, Round round)
      throws IOException, InterruptedException {
    List<Timing> weir = new ArrayList<>();
    List<Timing> debezium = new ArrayList<>();
    for (int i = 0; i < rounds; i++) {
      weir.add(round.run(0));
      debezium.add(round.run(1));
      System.err.println(
          workload + ": Weir " + weir.getLast() + ", Debezium " + debezium.getLast());
    }
    double ours = median(weir, Timing::flowing);
    double theirs = median(debezium, Timing::flowing);
    System.out.printf(
        Locale.ROOT,
        "| %s | %,.0f | %,.0f | %.2f | %.1f s and %.1f s |%n",
        workload,
        expected.rows / ours,
        expected.rows / theirs,
        theirs / ours,
        median(weir, Timing::whole),
        median(debezium, Timing::whole));
  }

  private static double median(List<Timing> timings, ToDoubleFunction<Timing> seconds) {
    double[] sorted = timings.stream().mapToDouble(seconds).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  private Timing runAndDropSlot(PostgresServer server, int contender, Path state, Expected expected)
      throws IOException, InterruptedException {
    Timing timing = run(server, contender, "timed", state, expected);
    server.query("SELECT pg_terminate_backend(active_pid, 60000) FROM pg_replication_slots");
    server.query("SELECT pg_drop_replication_slot('timed')");
    return timing;
  }

  private Timing run(
      PostgresServer server, int contender, String slot, Path state, Expected expected)
      throws IOException, InterruptedException {
    String job = CONTENDERS.get(contender);
    Path classPath =
        Path.of("testing/benchmarks", job.substring(0, job.indexOf('.')), "target/class-path");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseParallelGC",
                "-Xms2g",
                "-Xmx2g",
                "-cp",
                Files.readString(classPath).strip(),
                "dev.weir.benchmarks." + job,
                Integer.toString(server.port()),
                PostgresServer.USER,
                PostgresServer.PASSWORD,
                slot,
                Files.createDirectories(state).toString(),
                Long.toString(expected.rows)));
    properties.forEach((name, value) -> command.add(name + "=" + value));
    long startNanos = System.nanoTime();
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> output = process.inputReader().readAllLines();
    String wanted = Arrivals.RESULT + expected.rows + " " + expected.checksum + " ";
    if (process.waitFor() != 0 || !output.getLast().startsWith(wanted)) {
      throw new IllegalStateException(
          job + " missed " + expected + ":\n" + String.join("\n", output));
    }
    long flowingNanos = Long.parseLong(output.getLast().substring(wanted.length()));
    return new Timing(flowingNanos / 1e9, (System.nanoTime() - startNanos) / 1e9);
  }
}
