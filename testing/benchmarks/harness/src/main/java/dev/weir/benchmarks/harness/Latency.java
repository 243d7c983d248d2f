package dev.weir.benchmarks.harness;

import dev.weir.benchmarks.harness.BenchmarkServers.Topic;
import dev.weir.examples.flagship.Messages;
import dev.weir.examples.flagship.Sensors;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;

/**
 * One run of the flagship at a steady rate. A row's latency is from the time at which its message
 * was due to be sent until the endpoint has the whole insert that holds it. The schedule never
 * waits for anyone, so a stall counts for every row that it delays.
 */
final class Latency {
  static final String HEADER =
      """
      | Contender | Round | Part     |       Rows | p50, ms | p99, ms | Max, ms |
      | --------- | ----: | -------- | ---------: | ------: | ------: | ------: |
      """;

  private static final Workload WORKLOAD = Workload.FLAGSHIP;
  private static final int ROWS_PER_SECOND = 100_000;
  private static final Duration LINGER = Duration.ofMillis(50);
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration ARRIVAL_LIMIT = Duration.ofMinutes(2);

  /** Time for the producer to start, before its first message is due. */
  private static final long LEAD_MICROS = 200_000;

  /** A message to each partition shows that the contender has started and joined its group. */
  private static final int FIRST = Messages.PARTITIONS;

  private final BenchmarkServers servers;
  private final Contender contender;
  private final LatencyHistogram warmUp = new LatencyHistogram();
  private final LatencyHistogram measured = new LatencyHistogram();
  private final double microsPerMessage;

  Latency(BenchmarkServers servers, Contender contender) {
    this.servers = servers;
    this.contender = contender;
    double rowsPerMessage = (double) servers.rows(WORKLOAD, WORKLOAD.period) / WORKLOAD.period;
    microsPerMessage = 1e6 * rowsPerMessage / ROWS_PER_SECOND;
  }

  /** Runs the warm-up and then for the given time, and throws unless every row arrives once. */
  void measure(Duration length) throws IOException, InterruptedException {
    long end = FIRST + (long) (micros(WARM_UP.plus(length)) / microsPerMessage);
    long firstRows = servers.rows(WORKLOAD, FIRST);
    long laterRows = servers.rows(WORKLOAD, end) - firstRows;
    Topic topic = servers.createTopic(WORKLOAD, "latency-" + UUID.randomUUID());
    servers.trickle(topic, Sensors.MESSAGES, 0, FIRST);
    try (ContenderProcess run = servers.follow(contender, topic, LINGER)) {
      awaitRows(run, firstRows);
      long start = nowMicros() + LEAD_MICROS;
      servers.endpoint().watch(body -> record(body, start + micros(WARM_UP)));
      servers.trickle(topic, Sensors.sentAt(number -> awaitDueTime(number, start)), FIRST, end);
      awaitRows(run, laterRows);
    } finally {
      servers.endpoint().watch(_ -> {});
    }
  }

  /** Rows for the table under {@link #HEADER}. */
  String lines(int round) {
    return line(round, "warm-up", warmUp) + line(round, "measured", measured);
  }

  /** Waits until the message is due, and returns that scheduled time even if it has passed. */
  private long awaitDueTime(long number, long startMicros) {
    long due = startMicros + (long) ((number - FIRST) * microsPerMessage);
    for (long now = nowMicros(); now < due; now = nowMicros()) {
      LockSupport.parkNanos((due - now) * 1000);
    }
    return due;
  }

  private void record(InsertBody body, long warmMicros) throws IOException {
    long received = nowMicros();
    for (long sent : InsertedRows.nativeColumn(body.whole(), "send_ts")) {
      (sent < warmMicros ? warmUp : measured).add(received - sent);
    }
  }

  private void awaitRows(ContenderProcess run, long expected)
      throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(ARRIVAL_LIMIT);
    long rows = 0;
    while (rows < expected && run.isAlive() && Instant.now().isBefore(deadline)) {
      Thread.sleep(LINGER);
      rows += servers.endpoint().takeRows();
    }
    if (rows != expected) {
      throw run.failure("sent " + rows + " rows of " + expected);
    }
  }

  private String line(int round, String part, LatencyHistogram delays) {
    return String.format(
        Locale.ROOT,
        "| %-9s | %5d | %-8s | %,10d | %7d | %7d | %7d |\n",
        contender,
        round,
        part,
        delays.rows(),
        delays.percentile(50),
        delays.percentile(99),
        delays.percentile(100));
  }

  private static long micros(Duration time) {
    return time.toNanos() / 1000;
  }

  private static long nowMicros() {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
  }
}
