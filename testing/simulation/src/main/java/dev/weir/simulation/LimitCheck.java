package dev.weir.simulation;

import dev.weir.api.tuning.ErrorLimit;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks the end of one run against its error limit. It is made before the run starts. */
final class LimitCheck {
  private final World world;
  private final ErrorLimit limit;
  private final SourceBacklog backlog;
  private final int[] starts;

  LimitCheck(World world, ErrorLimit limit, SourceBacklog backlog) {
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

  /** Checks that the commits are within the limit. A lane that is read again starts a new count. */
  void requireKept() {
    if (limit instanceof ErrorLimit.Count || !isReadAgain()) {
      world.require(
          !isPassed(this::committed), "error limit", () -> "the commits have passed " + limit);
    }
  }

  /** Checks that the unread payloads exceed the limit. A record that is read again counts twice. */
  void requirePassed() {
    if (!(limit instanceof ErrorLimit.Count) || !isReadAgain()) {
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

  private boolean isReadAgain() {
    return backlog.hasRebalanced()
        || Stream.of(Fault.POLL_FAILS, Fault.COMMIT_FAILS, Fault.LOOKUP_DOWN)
            .anyMatch(world::hasInjected);
  }

  private boolean isPassed(IntUnaryOperator endOfLane) {
    List<List<Expectation>> read =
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
  private static List<List<Expectation>> asEachStageSees(List<List<Expectation>> lanes) {
    return lanes.stream()
        .flatMap(
            lane ->
                lane.stream()
                    .map(Expectation::lastStage)
                    .distinct()
                    .map(stage -> lane.stream().filter(each -> each.lastStage() >= stage).toList()))
        .toList();
  }

  private static long mostInAWindow(
      List<List<Expectation>> lanes, int window, Predicate<Expectation> bad) {
    long most = 0;
    for (List<Expectation> lane : lanes) {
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
