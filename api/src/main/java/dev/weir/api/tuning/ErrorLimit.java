package dev.weir.api.tuning;

import dev.weir.api.Settings;

/** Stops a pipeline in which too many records fail, before it sends all its input to the errors. */
public sealed interface ErrorLimit {
  ErrorLimit DEFAULT = inARow(1_000);
  ErrorLimit NONE = count(Long.MAX_VALUE);

  /** Stops at this many payloads in a row, in one lane, that gave errors and no good record. */
  static ErrorLimit inARow(int payloads) {
    return new InARow(payloads);
  }

  /** Stops once a run has made more error records than this. 0 is strict. */
  static ErrorLimit count(long records) {
    return new Count(records);
  }

  /** Stops once more than this share of a lane's last {@code window} payloads gave errors. */
  static ErrorLimit ratio(double ratio, int window) {
    return new Ratio(ratio, window);
  }

  /** See {@link #inARow}. */
  record InARow(int payloads) implements ErrorLimit {
    public InARow {
      Settings.require(payloads > 0, "errors.limit", "must be at least 1");
    }
  }

  /** See {@link #count}. */
  record Count(long records) implements ErrorLimit {
    public Count {
      Settings.require(records >= 0, "errors.limit.count", "must not be negative");
    }
  }

  /** See {@link ErrorLimit#ratio(double, int)}. */
  record Ratio(double ratio, int window) implements ErrorLimit {
    public Ratio {
      Settings.require(ratio >= 0 && ratio < 1, "errors.limit.ratio", "must be from 0 to below 1");
      Settings.require(
          window > 0 && window <= 1_000_000, "errors.limit.window", "must be from 1 to 1,000,000");
    }
  }
}
