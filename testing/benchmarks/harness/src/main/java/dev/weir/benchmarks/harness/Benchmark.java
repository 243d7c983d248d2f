package dev.weir.benchmarks.harness;

import static java.util.concurrent.CompletableFuture.supplyAsync;

import dev.weir.benchmarks.harness.BenchmarkServers.Backlog;
import dev.weir.benchmarks.harness.BenchmarkServers.Topic;
import dev.weir.benchmarks.harness.Results.Sample;
import dev.weir.testservers.ClickHouseServer;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's command line. Progress goes to standard error, results to standard output. */
@Command(
    name = "scripts/benchmark flagship",
    description = "Checks each contender's rows, then measures its CPU time per row and its rate.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  private static final long CHECKED_MESSAGES = 2_000;

  @Option(
      names = "--messages",
      description = "The flagship's messages. Other workloads scale with it.")
  long messages = 600_000;

  @Option(names = "--rounds", description = "Timed runs of each contender.")
  int rounds = 3;

  @Option(names = "--workloads", split = ",", paramLabel = "NAME")
  List<Workload> workloads = List.of(Workload.values());

  @Option(names = "--contenders", split = ",", paramLabel = "[WORKLOAD:]NAME")
  List<ContenderChoice> contenders =
      Stream.of(Contender.values()).map(each -> new ContenderChoice(each, null)).toList();

  @Option(
      names = "--baseline",
      paramLabel = "FOLDER",
      description = "The checkout whose weir launcher runs the contender baseline.")
  @Nullable Path baseline;

  @Option(
      names = "--workers",
      split = ",",
      paramLabel = "N",
      description = "Run Weir with each of these numbers of workers. The peers have one.")
  List<Integer> workers = List.of(1);

  @Option(
      names = "--latency",
      paramLabel = "SECONDS",
      description = "Instead, measure Weir's latency for this long, at 100,000 rows a second.")
  @Nullable Integer latencySeconds;

  @Option(names = "--plot", paramLabel = "FILE", description = "Draw the CPU time per row, as SVG.")
  @Nullable Path plot;

  @Option(names = "--no-check", description = "Count the rows, but do not check their values.")
  boolean noCheck;

  @Option(
      names = "--keep",
      description = "Then print each timed command, and keep its servers and data until stopped.")
  boolean keep;

  @Option(names = "--help", usageHelp = true, description = "Show this text.")
  boolean help;

  private final Instant started = Instant.now();
  private final Results results = new Results();

  private Benchmark() {}

  public static void main(String[] arguments) {
    System.exit(
        new CommandLine(new Benchmark())
            .registerConverter(ContenderChoice.class, ContenderChoice::parse)
            .execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (baseline != null) {
      buildBaseline(baseline);
    }
    progress("Starting Kafka, the schema registry and ClickHouse");
    try (BenchmarkServers servers = new BenchmarkServers(baseline)) {
      if (latencySeconds == null) {
        measureDrains(servers);
      } else {
        measureLatency(servers, Duration.ofSeconds(latencySeconds));
      }
    }
    return 0;
  }

  /** A launcher builds its checkout and trains its cache on first use, which must not be timed. */
  private void buildBaseline(Path checkout) throws IOException, InterruptedException {
    progress("Building the baseline in " + checkout);
    ProcessBuilder version =
        new ProcessBuilder(checkout.resolve("weir").toAbsolutePath().toString(), "--version");
    if (version.inheritIO().redirectOutput(Redirect.DISCARD).start().waitFor() != 0) {
      throw new IllegalStateException("The launcher in " + checkout + " failed");
    }
  }

  private void measureDrains(BenchmarkServers servers) throws IOException, InterruptedException {
    List<Backlog> backlogs = new ArrayList<>();
    for (Workload workload : workloads) {
      backlogs.add(prepare(servers, workload));
      time(servers, backlogs.getLast());
    }
    System.out.print(results.table());
    if (plot != null) {
      Files.writeString(plot, Plot.of(results));
    }
    if (keep) {
      serveUntilStopped(servers, backlogs);
    }
  }

  private void measureLatency(BenchmarkServers servers, Duration length)
      throws IOException, InterruptedException {
    servers.createTable(Workload.FLAGSHIP);
    System.out.print(Latency.HEADER);
    for (int round = 1; round <= rounds; round++) {
      for (Contender contender : contenders(Workload.FLAGSHIP).filter(Contender::isWeir).toList()) {
        Latency latency = new Latency(servers, contender);
        latency.measure(length);
        System.out.print(latency.lines(round));
      }
    }
  }

  /** Fills the workload's topic, and meanwhile checks the contenders' rows. */
  private Backlog prepare(BenchmarkServers servers, Workload workload)
      throws IOException, InterruptedException {
    long count = messages * workload.scale;
    progress(workload + ": loading " + count + " messages");
    Topic topic = servers.createTopic(workload, workload.toString());
    CompletableFuture<Backlog> loading = supplyAsync(() -> servers.load(topic, count));
    if (!noCheck) {
      check(servers, workload);
    }
    servers.createTable(workload);
    Backlog backlog = loading.join();
    progress(workload + ": ready");
    return backlog;
  }

  private void check(BenchmarkServers servers, Workload workload)
      throws IOException, InterruptedException {
    Topic topic = servers.createTopic(workload, workload + "-check");
    Backlog sample = servers.load(topic, CHECKED_MESSAGES * workload.scale);
    for (Variant variant : variants(workload)) {
      servers.check(variant, sample);
      progress(workload + ": " + variant + " wrote the expected " + sample.rows() + " rows");
    }
  }

  private void time(BenchmarkServers servers, Backlog backlog)
      throws IOException, InterruptedException {
    Workload workload = backlog.workload();
    List<Variant> variants = variants(workload);
    if (ClickHouseServer.isEmulated() && variants.removeIf(Variant::runsInServer)) {
      progress(Contender.KAFKA_ENGINE + " is not timed: ClickHouse is emulated except on x86-64");
    }
    for (int round = 1; round <= rounds; round++) {
      for (Variant variant : variants) {
        Sample sample = servers.time(variant, backlog);
        results.add(workload, variant, sample);
        progress("%s, round %d: %s took %s".formatted(workload, round, variant, sample));
      }
    }
  }

  private void serveUntilStopped(BenchmarkServers servers, List<Backlog> backlogs)
      throws InterruptedException {
    for (Backlog backlog : backlogs) {
      for (Variant variant : variants(backlog.workload())) {
        if (!variant.runsInServer()) {
          System.out.printf("%n# %s, %s: %d rows%n", backlog.workload(), variant, backlog.rows());
          System.out.println(servers.commandLine(variant, backlog));
        }
      }
    }
    progress("Serving until Ctrl-C, or: kill " + ProcessHandle.current().pid());
    Thread.currentThread().join();
  }

  private List<Variant> variants(Workload workload) {
    List<Variant> variants = new ArrayList<>();
    for (Contender contender : contenders(workload).toList()) {
      for (int count : contender.isWeir() ? workers : List.of(1)) {
        variants.add(new Variant(contender, count));
      }
    }
    return variants;
  }

  private Stream<Contender> contenders(Workload workload) {
    return contenders.stream()
        .filter(choice -> choice.runs(workload))
        .map(ContenderChoice::contender)
        .filter(contender -> contender != Contender.BASELINE || baseline != null)
        .distinct();
  }

  private void progress(String line) {
    System.err.printf("%4d s  %s%n", Duration.between(started, Instant.now()).toSeconds(), line);
  }
}
