package dev.weir.benchmarks.harness;

import java.util.Comparator;

/** A contender with a number of workers. */
record Variant(Contender contender, int workers) {
  static final Comparator<Variant> ORDER =
      Comparator.comparing(Variant::contender).thenComparingInt(Variant::workers);

  boolean runsInServer() {
    return contender == Contender.KAFKA_ENGINE;
  }

  @Override
  public String toString() {
    return workers == 1 ? contender.toString() : contender + ", " + workers + " workers";
  }
}
