package dev.weir.server.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.report.Counts;
import dev.weir.server.supervisor.TimeSeries.Lag;
import dev.weir.server.supervisor.TimeSeries.Point;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class TimeSeriesTest {
  private final TimeSeries series = new TimeSeries(0);

  @Test
  @Tag("bounded-memory")
  void twoDaysLeaveTenMinutesBySecondAndADayByMinute() {
    for (long second = 1; second <= 2 * 86_400; second++) {
      sample(second, Instant.EPOCH, 7 * second, second % 60);
    }

    assertThat(series.bySecond()).hasSize(600);
    assertThat(series.byMinute()).hasSize(1_440);
    Point minute = series.byMinute().getLast();
    assertThat(minute.time()).isEqualTo(Instant.ofEpochSecond(2 * 86_400));
    assertThat(minute.perSecond(minute.read())).isEqualTo(7);
    assertThat(minute.lag().records()).isEqualTo(59);
  }

  @Test
  void newRunCountsFromZero() {
    sample(1, Instant.EPOCH, 1_000, 0);
    sample(2, Instant.MAX, 10, 0);

    assertThat(series.bySecond()).map(Point::read).containsExactly(1_000L, 10L);
  }

  private void sample(long second, Instant run, long read, long lag) {
    series.sample(
        Instant.ofEpochSecond(second),
        TimeUnit.SECONDS.toNanos(second),
        run,
        new Counts(read, 0, 0, 0, 0, Map.of()),
        new Lag(lag, 0));
  }
}
