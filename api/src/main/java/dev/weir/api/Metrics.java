package dev.weir.api;

import java.util.Map;

/**
 * Creates metric handles, which all carry the {@code pipeline} label. Create a handle once and
 * update it once per batch. Thread-safe; the same name and labels give the same series.
 */
public interface Metrics {
  /** {@code name} ends in {@code _total}. Every use of one name has the same label names. */
  Counter counter(String name, String help, Map<String, String> labels);

  Gauge gauge(String name, String help, Map<String, String> labels);

  /** A total that only grows. */
  interface Counter {
    void add(long amount);
  }

  /** A current value. */
  interface Gauge {
    void set(double value);

    /** Removes the series, as when a partition has moved to another process. */
    void remove();
  }
}
