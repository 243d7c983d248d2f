package dev.weir.benchmarks.stages;

import dev.weir.api.chain.Chain;
import dev.weir.api.chain.Collector;
import dev.weir.api.source.Lane;
import dev.weir.api.source.Meta;
import dev.weir.testkit.ChainDriver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The time per record of a chain of trivial stages, in a JVM that has run many other chains. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Fork(value = 2, jvmArgsAppend = "--sun-misc-unsafe-memory-access=allow")
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class StageBenchmark {
  private static final int RECORDS = 1_000;
  private static final int OTHER_CHAINS = 12;
  private static final Meta META = new Position(new Lane("benchmark", ""), 0);

  /** Stages of every kind, each with a function of its own, as in a real chain. */
  private static final List<UnaryOperator<Chain<Reading>>> STAGES =
      List.of(
          chain -> chain.map(reading -> reading),
          chain -> chain.filter(reading -> reading.value >= 0),
          chain -> chain.inspect(_ -> {}),
          chain -> chain.tryMap(reading -> reading),
          chain -> chain.<Reading>flatMap((reading, out) -> out.emit(reading)),
          chain -> chain.map(reading -> reading),
          chain -> chain.filter(reading -> reading.value != -7),
          chain -> chain.inspect(_ -> {}),
          chain -> chain.tryMap(reading -> reading),
          chain -> chain.<Reading>flatMap((reading, out) -> out.emit(reading)));

  @Param({"0", "1", "5", "10"})
  public int stages;

  private final Reading[] readings =
      IntStream.range(0, RECORDS).mapToObj(Reading::new).toArray(Reading[]::new);
  private ChainDriver<Reading, Reading> driver;

  private record Reading(long value) {}

  private record Position(Lane lane, long offset) implements Meta {}

  @Setup
  public void buildChains(Blackhole blackhole) {
    Random random = new Random(1);
    for (int other = 0; other < OTHER_CHAINS; other++) {
      List<UnaryOperator<Chain<Reading>>> shuffled = new ArrayList<>(OtherStages.all());
      Collections.shuffle(shuffled, random);
      driver = driver(shuffled, _ -> {});
      for (int i = 0; i < 200; i++) {
        push();
      }
    }
    driver = driver(STAGES.subList(0, stages), blackhole::consume);
  }

  @Benchmark
  @OperationsPerInvocation(RECORDS)
  public void push() {
    for (Reading reading : readings) {
      driver.push(reading, META);
    }
  }

  private static ChainDriver<Reading, Reading> driver(
      List<UnaryOperator<Chain<Reading>>> steps, Collector<Reading> output) {
    return new ChainDriver<>(
        (input, _) -> {
          Chain<Reading> chain = input;
          for (UnaryOperator<Chain<Reading>> step : steps) {
            chain = step.apply(chain);
          }
          return chain;
        },
        output);
  }

  /** Three functions of each kind, which is enough to make a shared call site megamorphic. */
  private static final class OtherStages {
    static List<UnaryOperator<Chain<Reading>>> all() {
      return List.of(
          chain ->
              chain
                  .map(r -> new Reading(r.value + 1))
                  .map(r -> new Reading(r.value * 2))
                  .map(r -> r),
          chain ->
              chain.filter(r -> r.value != 3).filter(r -> r.value != 5).filter(r -> r.value != 8),
          chain -> chain.inspect(_ -> {}).inspect(Objects::requireNonNull).inspect(_ -> {}),
          chain ->
              chain
                  .tryMap(r -> new Reading(r.value + 2))
                  .tryMap(r -> new Reading(r.value ^ 1))
                  .tryMap(r -> r),
          chain ->
              chain
                  .<Reading>flatMap((r, out) -> out.emit(r))
                  .<Reading>flatMap((r, out) -> out.emit(new Reading(r.value + 3)))
                  .<Reading>flatMap((r, out) -> out.emit(r)));
    }
  }
}
