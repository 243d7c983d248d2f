package dev.weir.simulation;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Decides when things go wrong. Each seed has its own few kinds of fault, and they die out. */
final class Faults {
  /** In every failure's private fields. It must never show in public output. */
  static final String SECRET = "hunter2";

  private final RandomGenerator random;
  private final Map<Fault, Integer> left = new EnumMap<>(Fault.class);
  private final Set<Fault> struck = EnumSet.noneOf(Fault.class);

  /** Half of all seeds have no harsh fault, and so must deliver exactly once. */
  Faults(RandomGenerator random) {
    this.random = random;
    boolean harsh = random.nextBoolean();
    for (Fault fault : Fault.values()) {
      if (fault.isHarsh ? harsh && random.nextInt(5) < 2 : random.nextBoolean()) {
        enable(fault);
      }
    }
  }

  static WeirException outage() {
    return Errors.CONNECTION_FAILED.because("simulated").with(ErrorField.MESSAGE, SECRET);
  }

  /** Starting a run is the dearest part of a seed, so what may end one is rationed. */
  void enable(Fault fault) {
    left.put(fault, fault.isHarsh || fault == Fault.STOP ? 2 : 5);
  }

  boolean strikes(Fault fault) {
    if (!left.containsKey(fault) || random.nextInt(fault.oneIn) != 0) {
      return false;
    }
    left.computeIfPresent(fault, (_, times) -> times == 1 ? null : times - 1);
    struck.add(fault);
    return true;
  }

  boolean hasStruck(Fault fault) {
    return struck.contains(fault);
  }
}
