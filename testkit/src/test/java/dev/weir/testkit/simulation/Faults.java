package dev.weir.testkit.simulation;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.testkit.SinkScript;
import java.util.EnumSet;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Decides when things go wrong. Each simulation has its own few kinds of fault, and they die out.
 */
final class Faults {
  private static final int MAX_FAULTS = 60;

  private final RandomGenerator random;
  private final Set<Kind> enabled = EnumSet.noneOf(Kind.class);
  private final Set<Kind> struck = EnumSet.noneOf(Kind.class);
  private int left = MAX_FAULTS;

  /**
   * {@code oneIn} is the chance at each opportunity: a write, a payload or a step of the scheduler.
   */
  enum Kind {
    WRITE_FAILS(12, false),
    REPLY_LOST(12, false),
    SINK_OUTAGE(40, false),
    BLOCK_TOO_LARGE(15, false),
    ERROR_DESTINATION_DOWN(10, false),
    SCHEMA_PENDING(30, false),
    REGISTRY_DOWN(60, false),
    REVOKE(150, false),
    STOP(500, false),
    COMMIT_DEFERRED(100, false),
    TABLE_ALTERED(30, false),
    LOSE(250, true),
    POLL_FAILS(400, true),
    COMMIT_FAILS(300, true),
    LOOKUP_DOWN(200, true),
    BUG(500, true),
    WRITE_FATAL(100, true),
    CRASH(400, true);

    final int oneIn;

    /** Whether it excuses duplicates by itself. */
    final boolean duplicates;

    Kind(int oneIn, boolean duplicates) {
      this.oneIn = oneIn;
      this.duplicates = duplicates;
    }
  }

  Faults(RandomGenerator random) {
    this(random, random.nextBoolean());
  }

  /** Only {@code harsh} faults excuse duplicates. */
  Faults(RandomGenerator random, boolean harsh) {
    this.random = random;
    for (Kind kind : Kind.values()) {
      if (random.nextBoolean() && (harsh || !kind.duplicates)) {
        enabled.add(kind);
      }
    }
  }

  static WeirException outage() {
    return Errors.CONNECTION_FAILED.because("simulated").with(ErrorField.MESSAGE, Workload.SECRET);
  }

  boolean strikes(Kind kind) {
    if (left == 0 || !enabled.contains(kind) || random.nextInt(kind.oneIn) != 0) {
      return false;
    }
    left--;
    struck.add(kind);
    return true;
  }

  Set<Kind> struck() {
    return struck;
  }

  /** Adds failures, lost replies and outages of many writes in a row to a sink's answers. */
  SinkScript around(SinkScript honest, Kind outageKind) {
    int[] outageWrites = new int[1];
    return call -> {
      if (outageWrites[0] == 0 && strikes(outageKind)) {
        outageWrites[0] = random.nextInt(1, 12);
      }
      if (outageWrites[0] > 0) {
        outageWrites[0]--;
        throw outage();
      }
      if (strikes(Kind.WRITE_FAILS)) {
        throw outage();
      }
      if (strikes(Kind.WRITE_FATAL)) {
        throw Errors.CAPACITY_EXHAUSTED.because("simulated");
      }
      WriteResult result = honest.answer(call);
      if (strikes(Kind.REPLY_LOST)) {
        throw outage();
      }
      return result;
    };
  }
}
