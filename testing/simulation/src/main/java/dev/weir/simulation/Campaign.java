package dev.weir.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs a range of seeds, and counts in how many of them each fault and event has happened. */
public final class Campaign {
  /** Fewer seeds may well miss the rarest events. */
  static final int SEEDS_FOR_COVERAGE = 1_000;

  private static final int SEEDS_AT_ONCE = 100;
  private static final Executor THREADS = Executors.newWorkStealingPool();
  private static final Logger LOG = Logger.getLogger("dev.weir");

  /** Each seed runs the next of these scenarios. */
  private static final List<Consumer<World>> SCENARIOS =
      List.of(
          StreamScenario::run,
          ReplayScenario::run,
          ChangeScenario::run,
          StreamScenario::run,
          RequestScenario::run,
          StreamScenario::runWithErrorLimit,
          StreamScenario::run,
          ReplayScenario::run,
          DedupeScenario::run);

  private Campaign() {}

  /** The arguments are the first seed, and how many to run. */
  public static void main(String[] arguments) {
    long first = Long.parseLong(arguments[0]);
    int seeds = Integer.parseInt(arguments[1]);
    run(first, seeds)
        .forEach((what, count) -> System.out.printf(Locale.ROOT, "%,9d  %s%n", count, what));
    System.out.printf(Locale.ROOT, "Seeds %d to %d have passed%n", first, first + seeds - 1);
  }

  /**
   * Uses all cores.
   *
   * @throws AssertionError of the first seed that breaks a promise, or if some fault or event never
   *     happens
   */
  static Map<Enum<?>, Integer> run(long first, int seeds) {
    LOG.setLevel(Level.OFF);
    Map<Enum<?>, Integer> counts = new LinkedHashMap<>();
    Stream.<Enum<?>>concat(Stream.of(Fault.values()), Stream.of(Event.values()))
        .forEach(what -> counts.put(what, 0));
    for (long from = first; from < first + seeds; from += SEEDS_AT_ONCE) {
      List<CompletableFuture<World>> worlds =
          LongStream.range(from, Math.min(from + SEEDS_AT_ONCE, first + seeds))
              .mapToObj(seed -> CompletableFuture.supplyAsync(() -> simulate(seed), THREADS))
              .toList();
      worlds.forEach(
          world -> await(world).seen().forEach(what -> counts.merge(what, 1, Integer::sum)));
    }
    List<Enum<?>> missed =
        counts.keySet().stream().filter(what -> counts.getOrDefault(what, 0) == 0).toList();
    if (seeds >= SEEDS_FOR_COVERAGE && !missed.isEmpty()) {
      throw new AssertionError("No seed has reached " + missed);
    }
    return counts;
  }

  private static World await(CompletableFuture<World> world) {
    try {
      return world.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof AssertionError failedCheck
          ? failedCheck
          : new AssertionError(e);
    }
  }

  static World simulate(long seed) {
    World world = new World(seed);
    try {
      SCENARIOS.get(Math.floorMod(seed, SCENARIOS.size())).accept(world);
      world.rethrowFailedCheck();
      return world;
    } catch (AssertionError | RuntimeException e) {
      List<String> seen = world.seen().stream().map(Enum::name).sorted().toList();
      throw new AssertionError("Seed " + seed + ": " + e.getMessage() + "\nafter " + seen, e);
    }
  }
}
