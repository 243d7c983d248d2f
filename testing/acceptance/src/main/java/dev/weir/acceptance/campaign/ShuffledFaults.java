package dev.weir.acceptance.campaign;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Returns faults in a random order, and repeats none until it has returned all. Not thread-safe.
 */
final class ShuffledFaults {
  private final List<Fault> faults;
  private final RandomGenerator random;
  private final List<Fault> remaining = new ArrayList<>();

  ShuffledFaults(List<Fault> faults, RandomGenerator random) {
    this.faults = faults;
    this.random = random;
  }

  Fault next() {
    if (remaining.isEmpty()) {
      remaining.addAll(faults);
      Collections.shuffle(remaining, random);
    }
    return remaining.removeLast();
  }

  /** The generator that also chooses when these faults start and how long they last. */
  RandomGenerator random() {
    return random;
  }
}
