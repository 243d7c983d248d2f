package dev.weir.simulation;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Decides when faults are injected. Each seed enables a few kinds, each for a limited number of
 * times.
 */
final class Faults {
  /** Every injected failure has this in a private field. It must never show in public output. */
  static final String SECRET = "hunter2";

  private final RandomGenerator random;
  private final Map<Fault, Integer> left = new EnumMap<>(Fault.class);
  private final Set<Fault> injected = EnumSet.noneOf(Fault.class);

  /** Half of all seeds have no fault that allows duplicates, and so must deliver exactly once. */
  Faults(RandomGenerator random) {
    this.random = random;
    boolean withDuplicates = random.nextBoolean();
    for (Fault fault : Fault.values()) {
      if (fault.allowsDuplicates ? withDuplicates && random.nextInt(5) < 2 : random.nextBoolean()) {
        enable(fault);
      }
    }
  }

  static WeirException outage() {
    return Errors.CONNECTION_FAILED.because("simulated").with(ErrorField.MESSAGE, SECRET);
  }

  /**
   * Starting a run is the slowest part of a seed, so a fault that may end one happens only twice.
   */
  void enable(Fault fault) {
    left.put(fault, fault.allowsDuplicates || fault == Fault.STOP ? 2 : 5);
  }

  boolean injects(Fault fault) {
    if (!left.containsKey(fault) || random.nextInt(fault.oneIn) != 0) {
      return false;
    }
    left.computeIfPresent(fault, (_, times) -> times == 1 ? null : times - 1);
    injected.add(fault);
    return true;
  }

  boolean hasInjected(Fault fault) {
    return injected.contains(fault);
  }
}
