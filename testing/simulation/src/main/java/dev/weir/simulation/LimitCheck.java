package dev.weir.simulation;

import dev.weir.api.error.ErrorLimit;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Holds the end of one run against its error limit. It is made before the run starts. */
final class LimitCheck {
  private final World world;
  private final ErrorLimit limit;
  private final Backlog backlog;
  private final int[] starts;

  LimitCheck(World world, ErrorLimit limit, Backlog backlog) {
    this.world = world;
    this.limit = limit;
    this.backlog = backlog;
    this.starts = IntStream.range(0, backlog.lanes().size()).map(this::committed).toArray();
  }

  static ErrorLimit randomLimit(World world) {
    return world.anyOf(
        List.of(
            ErrorLimit.inARow(world.random.nextInt(1, 4)),
            ErrorLimit.count(world.random.nextInt(12)),
            ErrorLimit.ratio(0.4, world.random.nextInt(3, 9))));
  }

  /** What the run has committed is within the limit. A lane that is read anew counts afresh. */
  void requireKept() {
    if (limit instanceof ErrorLimit.Count || !isReadAnew()) {
      world.require(
          !isPassed(this::committed), "error limit", () -> "the commits have passed " + limit);
    }
  }

  /** What was left to read passes the limit. A record that is read anew counts again. */
  void requirePassed() {
    if (!(limit instanceof ErrorLimit.Count) || !isReadAnew()) {
      world.require(
          isPassed(lane -> backlog.lanes().get(lane).size()),
          "error limit",
          () -> "the run has stopped short of " + limit);
    }
    world.note(
        switch (limit) {
          case ErrorLimit.InARow _ -> Event.STOPPED_BY_ERRORS_IN_A_ROW;
          case ErrorLimit.Count _ -> Event.STOPPED_BY_ERROR_COUNT;
          case ErrorLimit.Ratio _ -> Event.STOPPED_BY_ERROR_RATIO;
        });
  }

  private boolean isReadAnew() {
    return backlog.hasRebalanced()
        || Stream.of(Fault.POLL_FAILS, Fault.COMMIT_FAILS, Fault.LOOKUP_DOWN)
            .anyMatch(world::hasStruck);
  }

  private boolean isPassed(IntUnaryOperator endOfLane) {
    List<List<Forecast>> read =
        IntStream.range(0, starts.length)
            .mapToObj(
                lane -> backlog.lanes().get(lane).subList(starts[lane], endOfLane.applyAsInt(lane)))
            .toList();
    return switch (limit) {
      case ErrorLimit.Count(long records) ->
          read.stream().flatMap(List::stream).mapToLong(each -> each.errors().size()).sum()
              > records;
      case ErrorLimit.InARow(int payloads) ->
          mostInAWindow(
                  asEachStageSees(read),
                  payloads,
                  each -> !each.errors().isEmpty() && each.rows().isEmpty())
              == payloads;
      case ErrorLimit.Ratio(double ratio, int window) ->
          (double) mostInAWindow(read, window, each -> !each.errors().isEmpty()) / window > ratio;
    };
  }

  /** For each lane and stage, the payloads that get as far as that stage. */
  private static List<List<Forecast>> asEachStageSees(List<List<Forecast>> lanes) {
    return lanes.stream()
        .flatMap(
            lane ->
                lane.stream()
                    .map(Forecast::lastStage)
                    .distinct()
                    .map(stage -> lane.stream().filter(each -> each.lastStage() >= stage).toList()))
        .toList();
  }

  private static long mostInAWindow(
      List<List<Forecast>> lanes, int window, Predicate<Forecast> bad) {
    long most = 0;
    for (List<Forecast> lane : lanes) {
      for (int end = 1; end <= lane.size(); end++) {
        most =
            Math.max(
                most, lane.subList(Math.max(0, end - window), end).stream().filter(bad).count());
      }
    }
    return most;
  }

  private int committed(int lane) {
    return (int) backlog.source.committed(lane);
  }
}
