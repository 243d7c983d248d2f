package dev.weir.acceptance.campaign;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.weir.acceptance.Ledger;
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
        "Hits running pipelines and their servers with faults, and then accounts for every record.",
    showDefaultValues = true)
public final class Campaign implements Callable<Integer> {
  private static final int EXAMPLES = 5;

  @Option(names = "--faults", description = "How many faults to inflict.")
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
    List<Ledger> ledgers = run(work);
    print(ledgers);
    if (!ledgers.stream().allMatch(Ledger::balances)) {
      return 1;
    }
    Disk.run("rm", "-r", work.toString());
    return 0;
  }

  private List<Ledger> run(Path work) throws Exception {
    try (Resources resources = new Resources()) {
      Site site = new Site(resources, work, 32 + faults / 2);
      List<Trial> trials =
          List.of(
              new ClickHouseTrial(site),
              new TwoSinksTrial(site),
              new ChangesTrial(site, resources));
      long startNanos = System.nanoTime();
      List<Fault> inflicted = new Rounds(site, trials, seed).inflict(faults);
      print(inflicted, Duration.ofNanos(System.nanoTime() - startNanos));
      List<Ledger> ledgers = new ArrayList<>();
      for (Trial trial : trials) {
        ledgers.addAll(trial.settle());
      }
      return ledgers;
    }
  }

  private void print(List<Fault> inflicted, Duration time) {
    System.out.printf("%d faults in %d s, seed %d%n%n", inflicted.size(), time.toSeconds(), seed);
    System.out.println("| Fault | Of | Count |\n| --- | --- | ---: |");
    inflicted.stream()
        .collect(groupingBy(each -> each.kind() + " | " + each.target(), TreeMap::new, counting()))
        .forEach((cells, count) -> System.out.printf("| %s | %d |%n", cells, count));
  }

  private static void print(List<Ledger> ledgers) {
    System.out.println("\n| Destination | Records | Lost | Unexpected | Duplicates |");
    System.out.println("| --- | ---: | ---: | ---: | ---: |");
    for (Ledger each : ledgers) {
      System.out.printf(
          "| %s | %,d | %,d | %,d | %,d |%n",
          each.destination(),
          each.expected(),
          each.lost().size(),
          each.unexpected().size(),
          each.duplicates());
    }
    for (Ledger each : ledgers) {
      printExamples(each.destination() + " lacks ", each.lost());
      printExamples(each.destination() + " should not have ", each.unexpected());
    }
  }

  private static void printExamples(String prefix, List<String> lines) {
    lines.stream().limit(EXAMPLES).forEach(line -> System.out.println(prefix + line));
  }
}
