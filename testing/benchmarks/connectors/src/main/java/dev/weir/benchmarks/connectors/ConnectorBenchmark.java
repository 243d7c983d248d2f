package dev.weir.benchmarks.connectors;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs the comparisons of the named connectors, and prints a Markdown table. */
@Command(name = "scripts/benchmark connectors", mixinStandardHelpOptions = true)
public final class ConnectorBenchmark implements Callable<Integer> {
  private static final Map<String, Callable<Cases>> CONNECTORS = new TreeMap<>();

  static {
    CONNECTORS.put("elasticsearch", SearchCases::new);
    CONNECTORS.put("http", HttpCases::new);
    CONNECTORS.put("mqtt", MqttCases::new);
    CONNECTORS.put("rocketmq", RocketMqCases::new);
    CONNECTORS.put("weir", GrpcCases::new);
  }

  @Parameters(paramLabel = "NAME", description = "Connectors to time; all by default.")
  List<String> names = List.of();

  @Option(names = "--rounds", description = "The fewest timed runs of each side, on a large input.")
  int rounds = 3;

  @Option(names = "--seconds", description = "The least time for which a small input is timed.")
  int seconds = 4;

  @Option(names = "--scale", description = "Multiplies the size of every input.")
  double scale = 1;

  @Option(names = "--only", description = "Runs only the cases whose name holds this text.")
  String only = "";

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new ConnectorBenchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Collection<String> chosen = names.isEmpty() ? CONNECTORS.keySet() : names;
    if (!CONNECTORS.keySet().containsAll(chosen) || rounds < 1) {
      System.err.println("Needs at least one round, and names among " + CONNECTORS.keySet());
      return CommandLine.ExitCode.USAGE;
    }
    System.out.println(Comparison.HEADING);
    for (String name : chosen) {
      try (Cases cases = Objects.requireNonNull(CONNECTORS.get(name)).call()) {
        for (Comparison comparison : cases.comparisons()) {
          if (comparison.name().contains(only)) {
            run(comparison);
          }
        }
      }
    }
    return CommandLine.ExitCode.OK;
  }

  /**
   * The large input goes first, with the longer warm-up, so that the small one shows fixed costs
   * and not the JIT's work. The small one's rounds vary more, so it gets more.
   */
  private void run(Comparison comparison) throws Exception {
    Duration period = Duration.ofSeconds(seconds);
    String large =
        comparison.measure(
            scaled(comparison.large()), rounds, period.multipliedBy(2), period.dividedBy(2));
    System.out.println(comparison.measure(scaled(comparison.small()), 3 * rounds, period, period));
    System.out.println(large);
  }

  private int scaled(int records) {
    return Math.max(1, (int) (records * scale));
  }
}
