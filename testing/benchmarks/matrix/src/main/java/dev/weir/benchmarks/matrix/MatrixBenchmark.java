package dev.weir.benchmarks.matrix;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.weir.api.type.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * Times the chosen parts, and prints a Markdown table. Each single figure goes to standard error.
 */
@Command(name = "scripts/benchmark matrix", mixinStandardHelpOptions = true)
public final class MatrixBenchmark implements Callable<Integer> {
  @Parameters(paramLabel = "TEXT", description = "Times only the parts whose name holds one.")
  List<String> filters = List.of("");

  @Option(names = "--shapes", split = ",", description = "Among ${COMPLETION-CANDIDATES}.")
  List<Shape> shapes = List.of(Shape.values());

  @Option(names = "--apis", split = ",", description = "Among ${COMPLETION-CANDIDATES}.")
  List<Api> apis = List.of(Api.values());

  @Option(names = "--scale", description = "Multiplies the size of every input.")
  double scale = 1;

  @Option(names = "--jvm", description = "A flag for the timed JVM, such as a profiler's.")
  List<String> flags = List.of();

  private final Fixture fixture = new Fixture();
  private final Path folder = Files.createTempDirectory("weir-matrix");
  private int runs;

  enum Api {
    JAVA,
    YAML
  }

  /**
   * @param growth the CPU time of 10 N records over that of N
   */
  private record Figure(long nanosPerRecord, double growth, long heapMebibytes) {}

  private MatrixBenchmark() throws IOException {}

  public static void main(String[] arguments) throws IOException {
    Logger.getLogger("").setLevel(Level.WARNING);
    CommandLine command = new CommandLine(new MatrixBenchmark());
    System.exit(command.setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, List<Part>> kinds =
        Part.ALL.stream()
            .filter(part -> filters.stream().anyMatch(part.name()::contains))
            .filter(part -> !Collections.disjoint(part.shapes(), shapes))
            .collect(groupingBy(Part::kind, LinkedHashMap::new, toList()));
    try (fixture) {
      if (kinds.isEmpty()) {
        System.err.println("Name some of " + Part.ALL.stream().map(Part::name).toList());
        return CommandLine.ExitCode.USAGE;
      }
      String columns = shapes.stream().map(Shape::toString).collect(joining(" | "));
      System.out.println("| Part | " + columns + " | Growth | Heap |");
      System.out.println("| --- |" + " ---: |".repeat(shapes.size() + 2));
      for (List<Part> parts : kinds.values()) {
        try (TimedJvmProcess jvm = new TimedJvmProcess(flags)) {
          for (Part part : parts) {
            System.out.println(line(part, jvm));
          }
        }
      }
      return CommandLine.ExitCode.OK;
    } finally {
      Fixture.delete(folder);
    }
  }

  private String line(Part part, TimedJvmProcess jvm) throws Exception {
    List<Figure> all = new ArrayList<>();
    StringBuilder line = new StringBuilder("| " + part.name());
    for (Shape shape : shapes) {
      StringJoiner cell = new StringJoiner(" / ");
      for (Api api : apis) {
        if (part.shapes().contains(shape) && (api == Api.YAML || shape.type != Row.class)) {
          Part timed = part.on(shape);
          if (all.size() < apis.size() || cell.length() == 0) {
            warmUp(timed, shape, api, jvm);
          }
          all.add(measure(timed, shape, api, jvm));
          cell.add(String.format(Locale.ROOT, "%,d", all.getLast().nanosPerRecord));
        }
      }
      line.append(" | ").append(cell);
    }
    double growth = all.stream().mapToDouble(Figure::growth).max().orElse(0);
    long heap = all.stream().mapToLong(Figure::heapMebibytes).max().orElse(0);
    return line + String.format(Locale.ROOT, " | %.1f | %d |", growth, heap);
  }

  /**
   * Loads and compiles the code that all runs share, so that its cost does not count against the
   * first.
   */
  private void warmUp(Part part, Shape shape, Api api, TimedJvmProcess jvm) throws Exception {
    fixture.run(part, job(part, shape, api, jvm.isFresh()), jvm);
  }

  /** The large run goes first, so that no warm-up in the small one hides growth. */
  private Figure measure(Part part, Shape shape, Api api, TimedJvmProcess jvm) throws Exception {
    Job job = job(part, shape, api, true);
    TimedJvm.Cost large = fixture.run(part, job, jvm);
    TimedJvm.Cost small = fixture.run(part, job(part, shape, api, false), jvm);
    Figure figure =
        new Figure(
            large.cpuNanos() / job.records(),
            (double) large.cpuNanos() / small.cpuNanos(),
            large.heapBytes() >> 20);
    System.err.printf(
        Locale.ROOT,
        "%s, %s, %s: %,d ns a record, growth %.1f, %d MiB%n",
        part.name(),
        shape,
        api,
        figure.nanosPerRecord,
        figure.growth,
        figure.heapMebibytes);
    return figure;
  }

  private Job job(Part part, Shape shape, Api api, boolean large) {
    int records = Math.max(1, (int) (shape.records * scale / part.divisor())) * (large ? 10 : 1);
    String name = "run_" + ++runs;
    return new Job(
        part.name(), shape, records, large, api == Api.YAML, name, folder.toString(), "", "");
  }
}
