package dev.weir.acceptance.campaign;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;

/** Deals faults in a random order, all of them before any comes again. For one thread at a time. */
final class Deck {
  private final List<Fault> faults;
  private final RandomGenerator random;
  private final List<Fault> left = new ArrayList<>();

  Deck(List<Fault> faults, RandomGenerator random) {
    this.faults = faults;
    this.random = random;
  }

  Fault deal() {
    if (left.isEmpty()) {
      left.addAll(faults);
      Collections.shuffle(left, random);
    }
    return left.removeLast();
  }

  /** For the moments and lengths of this deck's faults. */
  RandomGenerator random() {
    return random;
  }
}
