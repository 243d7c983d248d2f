package dev.weir.acceptance.campaign;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.acceptance.Reconciliation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The campaign's command line. Progress goes to standard error, results to standard output. */
@Command(
    name = "scripts/campaign",
    description =
        "Injects faults into running pipelines and their servers, and then accounts for every record.",
    showDefaultValues = true)
public final class Campaign implements Callable<Integer> {
  private static final int EXAMPLES = 5;

  @Option(names = "--faults", description = "How many faults to inject.")
  int faults = 200;

  @Option(names = "--seed", description = "Decides the faults' order, pauses and lengths.")
  long seed = 1;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Campaign()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path work = Files.createTempDirectory("weir-campaign-");
    System.err.println("Pipeline files, output and logs stay in " + work + " after a failure.");
    List<Reconciliation> results = run(work);
    print(results);
    if (!results.stream().allMatch(Reconciliation::matches)) {
      return 1;
    }
    Disk.run("rm", "-r", work.toString());
    return 0;
  }

  private List<Reconciliation> run(Path work) throws Exception {
    try (Resources resources = new Resources()) {
      Environment environment = new Environment(resources, work, 32 + faults / 2);
      List<Workload> workloads =
          List.of(
              new ClickHouseWorkload(environment),
              new TwoSinksWorkload(environment),
              new ChangesWorkload(environment, resources));
      long startNanos = System.nanoTime();
      List<Fault> injected = new FaultInjector(environment, workloads, seed).inject(faults);
      print(injected, Duration.ofNanos(System.nanoTime() - startNanos));
      List<Reconciliation> results = new ArrayList<>();
      for (Workload workload : workloads) {
        results.addAll(workload.finishAndCompare());
      }
      return results;
    }
  }

  private void print(List<Fault> injected, Duration time) {
    System.out.printf("%d faults in %d s, seed %d%n%n", injected.size(), time.toSeconds(), seed);
    System.out.println("| Fault | Of | Count |\n| --- | --- | ---: |");
    injected.stream()
        .collect(groupingBy(each -> each.kind() + " | " + each.target(), TreeMap::new, counting()))
        .forEach((cells, count) -> System.out.printf("| %s | %d |%n", cells, count));
  }

  private static void print(List<Reconciliation> results) {
    System.out.println("\n| Destination | Records | Lost | Unexpected | Duplicates |");
    System.out.println("| --- | ---: | ---: | ---: | ---: |");
    for (Reconciliation each : results) {
      System.out.printf(
          "| %s | %,d | %,d | %,d | %,d |%n",
          each.destination(),
          each.expected(),
          each.lost().size(),
          each.unexpected().size(),
          each.duplicates());
    }
    for (Reconciliation each : results) {
      printExamples(each.destination() + " lacks ", each.lost());
      printExamples(each.destination() + " should not have ", each.unexpected());
    }
  }

  private static void printExamples(String prefix, List<String> lines) {
    lines.stream().limit(EXAMPLES).forEach(line -> System.out.println(prefix + line));
  }
}
