package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.harness.Arena.Backlog;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's command line. Progress goes to standard error, results to standard output. */
@Command(
    name = "scripts/benchmark",
    description = "Checks each contender's rows, then measures its CPU time per row.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  private static final long CHECKED_MESSAGES = 2_000;

  @Option(names = "--messages", description = "Messages to drain; flat takes 20 times as many.")
  long messages = 600_000;

  @Option(names = "--rounds", description = "Timed runs of each contender.")
  int rounds = 3;

  @Option(names = "--workloads", split = ",", paramLabel = "NAME")
  List<Workload> workloads = List.of(Workload.values());

  @Option(names = "--contenders", split = ",", paramLabel = "NAME")
  List<Contender> contenders = List.of(Contender.values());

  @Option(
      names = "--keep",
      description = "Then print each timed command, and keep its servers and data until stopped.")
  boolean keep;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  private final Results results = new Results();

  private Benchmark() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    progress("Starting Kafka, the schema registry and ClickHouse");
    try (Arena arena = new Arena()) {
      for (Workload workload : workloads) {
        check(arena, workload);
      }
      List<Backlog> backlogs = new ArrayList<>();
      for (Workload workload : workloads) {
        progress(workload + ": loading " + messages * workload.scale + " messages");
        backlogs.add(arena.load(workload, workload.toString(), messages * workload.scale));
        time(arena, backlogs.getLast());
      }
      System.out.print(results.table());
      if (keep) {
        serveUntilStopped(arena, backlogs);
      }
    }
    return 0;
  }

  private void check(Arena arena, Workload workload) throws IOException, InterruptedException {
    Backlog sample = arena.load(workload, workload + "-check", CHECKED_MESSAGES * workload.scale);
    for (Contender contender : contendersFor(workload)) {
      arena.check(contender, sample);
      progress(workload + ": " + contender + " wrote the expected " + sample.rows() + " rows");
    }
  }

  private void time(Arena arena, Backlog backlog) throws IOException, InterruptedException {
    for (int round = 1; round <= rounds; round++) {
      for (Contender contender : contendersFor(backlog.workload())) {
        long start = System.nanoTime();
        Duration cpu = arena.time(contender, backlog);
        Duration clock = Duration.ofNanos(System.nanoTime() - start);
        double nanosPerRow = (double) cpu.toNanos() / backlog.rows();
        results.add(backlog.workload(), contender, nanosPerRow);
        progress(
            "%s, round %d: %s took %d ms of CPU in %d ms for %d rows, %.0f ns each"
                .formatted(
                    backlog.workload(),
                    round,
                    contender,
                    cpu.toMillis(),
                    clock.toMillis(),
                    backlog.rows(),
                    nanosPerRow));
      }
    }
  }

  private void serveUntilStopped(Arena arena, List<Backlog> backlogs) throws InterruptedException {
    for (Backlog backlog : backlogs) {
      for (Contender contender : contendersFor(backlog.workload())) {
        System.out.printf("%n# %s, %s: %d rows%n", backlog.workload(), contender, backlog.rows());
        System.out.println(arena.commandLine(contender, backlog));
      }
    }
    progress("Serving until Ctrl-C, or: kill " + ProcessHandle.current().pid());
    Thread.currentThread().join();
  }

  private List<Contender> contendersFor(Workload workload) {
    return contenders.stream().filter(contender -> contender.runs(workload)).toList();
  }

  private static void progress(String line) {
    System.err.println(line);
  }
}
