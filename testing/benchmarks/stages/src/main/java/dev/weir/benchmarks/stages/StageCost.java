package dev.weir.benchmarks.stages;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs {@link StageBenchmark}, and prints what each stage adds to the empty chain. */
public final class StageCost {
  private StageCost() {}

  public static void main(String[] arguments) throws RunnerException {
    Collection<RunResult> results =
        new Runner(
                new OptionsBuilder()
                    .include(StageBenchmark.class.getName())
                    .addProfiler(GCProfiler.class)
                    .build())
            .run();
    RunResult empty =
        results.stream().filter(result -> stages(result) == 0).findFirst().orElseThrow();
    System.out.printf("%nstages  ns/record  ns/stage  bytes/stage%n");
    for (RunResult result : results) {
      int added = Math.max(1, stages(result));
      System.out.printf(
          "%6d  %9.2f  %8.2f  %11.3f%n",
          stages(result),
          nanos(result),
          (nanos(result) - nanos(empty)) / added,
          (bytes(result) - bytes(empty)) / added);
    }
  }

  private static int stages(RunResult result) {
    return Integer.parseInt(result.getParams().getParam("stages"));
  }

  private static double nanos(RunResult result) {
    return result.getPrimaryResult().getScore();
  }

  private static double bytes(RunResult result) {
    return requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
  }
}
