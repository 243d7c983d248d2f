package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("one-bad-row")
final class IsolationTest extends PipelineFixture {
  private static final int ROWS = 50_000;

  @BeforeEach
  void makeOneBatch() {
    sink.batching(new Batching(ROWS, 1 << 30, Duration.ofHours(1)));
  }

  @Test
  void rowsThatTheSinkFindsAreLeftOutOfASecondWriteWithANewToken() {
    WeirException cause = Errors.SINK_REJECTED.because("found");
    sink.next(_ -> new WriteResult.RowsAtFault(Map.of(1, cause, 3, cause)));

    finish(itemsToSink(itemSource(5)));

    assertThat(sink.column("id")).containsExactly(0L, 2L, 4L);
    assertThat(sink.calls()).extracting(SinkScript.Call::token).hasSize(2).doesNotHaveDuplicates();
    assertThat(failedOffsets()).containsExactly(1L, 3L);
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void outageAtEveryStepOfASearchMakesNoErrorRecords() {
    SinkScript judge = SinkScript.rejectBatchesWith(hasId(11));
    AtomicInteger writes = new AtomicInteger();
    sink.always(
        call -> (writes.incrementAndGet() % 5 == 0 ? judge : SinkScript.UNREACHABLE).answer(call));

    finish(itemsToSink(itemSource(16)));

    assertThat(sink.column("id")).hasSize(15).doesNotHaveDuplicates();
    assertThat(failedOffsets()).containsExactly(11L);
  }

  static Stream<ErrorLimit> limits() {
    return Stream.of(ErrorLimit.inARow(100), ErrorLimit.count(100), ErrorLimit.ratio(0.5, 200));
  }

  @ParameterizedTest
  @MethodSource("limits")
  void limitEndsTheSearchOfABatchWhoseRowsAreAllBad(ErrorLimit limit) {
    MemorySource source = itemSource(ROWS).batchSize(ROWS);
    sink.always(SinkScript.rejectBatchesWith(_ -> true));

    ExitReport report = finish(itemsToSink(source).errorLimit(limit));

    assertThat(report.failure().code()).isEqualTo("core.errors.limit_exceeded");
    assertThat(sink.calls()).hasSizeLessThan(ROWS);
    assertThat(storedErrors()).hasSize((int) report.counts().errors()).hasSizeGreaterThan(99);
    assertThat(source.committed(0)).isZero();
  }

  @Test
  @Tag("at-least-once")
  void failEndsTheSearchAndCommitsWhatIsBeforeTheRow() {
    MemorySource source = itemSource(ROWS);
    sink.always(SinkScript.rejectBatchesWith(row -> (Long) row.get("id") >= 7));

    ExitReport report = finish(pipeline(source, Item.class).to(sink, Item.class, ErrorPolicy.FAIL));

    assertThat(report.failure().field(ErrorField.OFFSET)).isEqualTo("7");
    assertThat(sink.calls()).hasSizeLessThan(ROWS);
    assertThat(sink.column("id")).isEqualTo(ids(0, 7));
    assertThat(source.committed(0)).isEqualTo(7);
  }

  @Test
  void rowsThatAreStillUnansweredDoNotCountTowardsTheLimit() {
    sink.always(SinkScript.rejectBatchesWith(row -> (Long) row.get("id") % 10 != 0));

    ExitReport report = finish(itemsToSink(itemSource(200)).errorLimit(ErrorLimit.inARow(10)));

    assertThat(report.exitCode()).isZero();
    assertThat(storedErrors()).hasSize(180);
  }

  private List<Long> failedOffsets() {
    return storedErrors().stream().map(error -> error.position().offset()).toList();
  }
}
