package dev.weir.simulation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows and error records that may be stored, and how often each has been. */
final class Deliveries {
  private final World world;
  private final Map<Outcome, Integer> times = new LinkedHashMap<>();

  Deliveries(World world) {
    this.world = world;
  }

  void expect(List<Outcome> outcomes) {
    outcomes.forEach(outcome -> times.putIfAbsent(outcome, 0));
  }

  void stored(Outcome outcome) {
    world.require(
        times.computeIfPresent(outcome, (_, had) -> had + 1) != null,
        outcome.isError() ? "outage-is-not-bad-data" : "only what is asked for",
        () -> outcome + " is stored, and should not be");
  }

  boolean areDurable(List<Outcome> outcomes) {
    return outcomes.stream().allMatch(this::isDurable);
  }

  void requireDurable(List<Outcome> outcomes, String occasion) {
    for (Outcome outcome : outcomes) {
      world.require(
          isDurable(outcome), "at-least-once", () -> outcome + " is not stored " + occasion);
    }
  }

  /** Unless something has happened after which the manual allows duplicates. */
  void requireNoDuplicates() {
    if (!world.mayDuplicate()) {
      times.forEach(
          (outcome, count) ->
              world.require(
                  count <= 1, "no duplicates", () -> outcome + " is stored " + count + " times"));
      world.note(Event.DELIVERED_EXACTLY_ONCE);
    }
  }

  private boolean isDurable(Outcome outcome) {
    return times.getOrDefault(outcome, 0) > 0;
  }
}
