package dev.weir.engine.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Caller;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Replies;
import dev.weir.api.type.Row;
import dev.weir.engine.FakeRun;
import dev.weir.engine.FakeSource;
import dev.weir.engine.plan.Mode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class RequestModeTest {
  private final FakeRun run = new FakeRun();
  private final List<WeirException> failures = new ArrayList<>();
  private final FakeSource source =
      new FakeSource() {
        @Override
        public Replies replies() {
          return Replies.OUTCOMES;
        }
      };

  @Test
  void callerHearsOfItsFailedRecordAndThenOfItsDeliveredRows() {
    List<String> heard = request("a", "bad", "c");
    run.sink.rejectTexts(Set.of("bad"));

    run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(heard).containsExactly("payload 1 failed in sink", "delivered 2");
    assertThat(run.errors.stored()).hasSize(1);
  }

  @Test
  void exceptionInAPlainOperatorFailsOnlyItsRecord() {
    List<String> heard = request("x", "2");

    ExitReport report =
        run.run(Mode.RUN, source, (rows, _) -> rows.filter(RequestModeTest::isPositive));

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(heard).containsExactly("payload 0 failed in filter-1", "delivered 1");
  }

  @Test
  void policyFailEndsOneRequestAndTheNextIsServed() {
    List<String> first = request("x");
    List<String> second = request("2");

    ExitReport report =
        run.run(
            Mode.RUN,
            source,
            (rows, _) -> rows.tryFilter(RequestModeTest::isPositive, ErrorPolicy.FAIL));

    assertThat(report.status()).isEqualTo(Status.FINISHED);
    assertThat(first).containsExactly("abandoned " + Errors.CHECK_FAILED.code());
    assertThat(second).containsExactly("delivered 1");
  }

  @Test
  void callerIsNotToldWhyASinkHasFailed() {
    List<String> heard = request("a");
    run.sink.answer(
        _ -> {
          throw Errors.CONFIGURATION_INVALID.because("the sink's own problem");
        });

    ExitReport report = run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(heard).containsExactly("abandoned " + Errors.CONNECTION_FAILED.code());
  }

  @Test
  void refusedSchemaIsTheCallersFaultAndIsWorkedOutOnceForARequest() {
    request("a", "b");
    run.rowTyping =
        rows -> {
          if (rows.open()) {
            return rows;
          }
          throw Errors.CONFIGURATION_INVALID.because("no such field");
        };

    run.run(Mode.RUN, source, (rows, _) -> rows);

    assertThat(failures).hasSize(2);
    assertThat(failures.getFirst().code()).isEqualTo(Errors.DECODE_FAILED.code());
    assertThat(failures.getLast()).isSameAs(failures.getFirst());
  }

  private static boolean isPositive(Row row) {
    return Long.parseLong(FakeRun.textOf(row)) > 0;
  }

  /** Adds a request, and returns what its caller will have heard. */
  private List<String> request(String... texts) {
    List<String> heard = new ArrayList<>();
    Caller caller =
        new Caller() {
          @Override
          public void returned(byte[] row) {
            heard.add("a row");
          }

          @Override
          public void failed(int payload, String stage, WeirException failure, boolean toOrigin) {
            heard.add("payload " + payload + " failed in " + stage);
            failures.add(failure);
          }

          @Override
          public void delivered(long rows) {
            heard.add("delivered " + rows);
          }

          @Override
          public void abandoned(WeirException cause) {
            heard.add("abandoned " + cause.code());
          }
        };
    PolledBatch batch = FakeSource.batch(FakeSource.LANE, 0, List.of(texts));
    source.add(new PolledBatch(batch.lane(), batch.payloads(), batch.nextOffset(), 0, caller));
    return heard;
  }
}
