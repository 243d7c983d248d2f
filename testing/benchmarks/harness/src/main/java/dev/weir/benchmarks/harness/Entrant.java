package dev.weir.benchmarks.harness;

import java.util.Comparator;

/** A contender with a number of workers. */
record Entrant(Contender contender, int workers) {
  static final Comparator<Entrant> ORDER =
      Comparator.comparing(Entrant::contender).thenComparingInt(Entrant::workers);

  boolean runsInServer() {
    return contender == Contender.KAFKA_ENGINE;
  }

  @Override
  public String toString() {
    return workers == 1 ? contender.toString() : contender + ", " + workers + " workers";
  }
}
