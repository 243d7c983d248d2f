package dev.weir.server.supervisor;

import dev.weir.api.report.Counts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's recent rates and lag, over all its runs in this process: ten minutes by the second,
 * and a day by the minute. Thread-safe.
 */
public final class TimeSeries {
  static final Duration INTERVAL = Duration.ofSeconds(1);
  static final int SECONDS_KEPT = 600;
  static final int MINUTES_KEPT = 1_440;
  private static final int SAMPLES_IN_A_MINUTE = 60;
  private static final int SAMPLES_IN_A_RATE = 5;

  private final Deque<Point> seconds = new ArrayDeque<>();
  private final Deque<Point> minutes = new ArrayDeque<>();
  private long samples;
  private long lastNanos;
  private @Nullable Instant lastRun;
  private Counts lastCounts = Counts.ZERO;

  /** The counts and the maximum lag of the {@code seconds} up to {@code time}. */
  public record Point(Instant time, double seconds, long read, long written, long errors, Lag lag) {
    public double perSecond(long count) {
      return seconds == 0 ? 0 : Math.round(count / seconds * 100) / 100.0;
    }

    Point followedBy(Point later) {
      return new Point(
          later.time,
          seconds + later.seconds,
          read + later.read,
          written + later.written,
          errors + later.errors,
          lag.worse(later.lag));
    }
  }

  /**
   * @param records what the source has left to read, if it can tell
   * @param watermarkAgeSeconds how long the oldest polled batch has gone without a commit
   */
  public record Lag(@Nullable Long records, double watermarkAgeSeconds) {
    public static final Lag NONE = new Lag(null, 0);

    Lag worse(Lag other) {
      boolean isMost = other.records == null || (records != null && records > other.records);
      return new Lag(
          isMost ? records : other.records,
          Math.max(watermarkAgeSeconds, other.watermarkAgeSeconds));
    }
  }

  TimeSeries(long nowNanos) {
    lastNanos = nowNanos;
  }

  /** {@code counts} are the totals of the {@code run} that began at that time, if there is one. */
  synchronized void sample(
      Instant time, long nowNanos, @Nullable Instant run, Counts counts, Lag lag) {
    Counts before = run == null || !run.equals(lastRun) ? Counts.ZERO : lastCounts;
    Point point =
        new Point(
            time,
            (nowNanos - lastNanos) / 1e9,
            counts.read() - before.read(),
            counts.written() - before.written(),
            counts.errors() - before.errors(),
            lag);
    lastNanos = nowNanos;
    lastRun = run;
    lastCounts = counts;
    add(seconds, point, SECONDS_KEPT);
    if (++samples % SAMPLES_IN_A_MINUTE == 0) {
      add(minutes, latest(SAMPLES_IN_A_MINUTE), MINUTES_KEPT);
    }
  }

  /** Oldest first. */
  public synchronized List<Point> bySecond() {
    return List.copyOf(seconds);
  }

  /** Oldest first. */
  public synchronized List<Point> byMinute() {
    return List.copyOf(minutes);
  }

  /** The last few seconds combined, since batching makes the rate of a single second erratic. */
  public synchronized Point recent() {
    return latest(SAMPLES_IN_A_RATE);
  }

  private Point latest(int count) {
    return seconds.reversed().stream()
        .limit(count)
        .reduce((later, earlier) -> earlier.followedBy(later))
        .orElse(new Point(Instant.EPOCH, 0, 0, 0, 0, Lag.NONE));
  }

  private static void add(Deque<Point> points, Point point, int limit) {
    if (points.size() == limit) {
      points.removeFirst();
    }
    points.addLast(point);
  }
}
