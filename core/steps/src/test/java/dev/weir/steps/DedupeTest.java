package dev.weir.steps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.StageCounts;
import dev.weir.api.sink.Batching;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.testkit.SinkScript;
import java.math.BigDecimal;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class DedupeTest extends StepsFixture {
  private static final String BY_ID = "- dedupe: { key: id }";
  private static final SinkScript REJECT_NEGATIVE =
      SinkScript.rejectRows(row -> (Long) row.get("v") < 0);

  @Test
  @Tag("no-silent-drop")
  void keepsTheFirstOfEachKeyAndCountsTheRest() {
    given("{'id':1,'v':1}", "{'id':2,'v':2}", "{'id':1,'v':1}", "{'id':1,'v':3}");

    ExitReport report = run(BY_ID);

    assertThat(sink.column("v")).containsExactly(1L, 2L);
    assertThat(report.counts().stages().get("dedupe-1")).isEqualTo(new StageCounts(2, 2, 0, 0, 0));
    assertThat(rig.source.committed(0)).isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "'v == 1 ? 7.0 : id'"})
  void wholeNumbersAreOneKeyWhateverTheirType(String key) {
    given("{'id':7,'v':1}", "{'id':7.0,'v':2}", "{'id':7.5,'v':3}", "{'id':7,'v':4}");

    run("- dedupe: { key: " + key + " }");

    assertThat(sink.column("v")).containsExactly(1L, 3L);
  }

  @Test
  void aFloatAndTheDecimalThatItIsWrittenAsAreOneKey() {
    given("{'id':7.5,'v':1}", "{'id':7.50,'v':2}", "{'id':0.1,'v':1}", "{'id':0.1,'v':2}");

    run("- dedupe: { key: 'v == 1 ? dyn(double(id)) : id' }");

    assertThat(sink.column("v")).containsExactly(1L, 1L);
  }

  @ParameterizedTest
  @Tag("at-least-once")
  @ValueSource(ints = {1, 2, 100})
  void correctedResendIsKeptIfTheSinkRejectsTheFirst(int payloadsPerBatch) {
    given("{'id':1,'v':-1}", "{'id':1,'v':-2}", "{'id':1,'v':3}", "{'id':1,'v':4}");
    rig.source.batchSize(payloadsPerBatch);
    sink.always(REJECT_NEGATIVE);

    ExitReport report = run(BY_ID);

    assertThat(sink.column("v")).containsExactly(3L);
    assertThat(errors()).hasSize(2);
    assertThat(report.counts().stages().get("dedupe-1")).isEqualTo(new StageCounts(3, 1, 0, 0, 0));
    assertThat(rig.source.committed(0)).isEqualTo(4);
  }

  @Test
  @Tag("at-least-once")
  void correctedResendIsKeptIfTheFirstWasWaitingInALaterDedupe() {
    given("{'id':0,'g':1,'v':-1}", "{'id':1,'g':1,'v':-2}", "{'id':1,'g':2,'v':3}");
    rig.source.batchSize(1);
    sink.always(REJECT_NEGATIVE).batching(new Batching(100, 1 << 20, Duration.ofHours(1)));

    run(BY_ID + "\n- dedupe: { key: g }");

    assertThat(sink.column("v")).containsExactly(3L);
    assertThat(rig.source.committed(0)).isEqualTo(3);
  }

  @Test
  @Tag("at-least-once")
  void replayOfARejectedRecordIsKept() {
    rig.source.add(0, json("{'id':1}"));
    sink.next(SinkScript.rejectRows(_ -> true));
    RunningPipeline running = load(BY_ID).pipeline().errorsTo(errorSink).start();
    await().atMost(Duration.ofSeconds(50)).until(() -> !errors().isEmpty());

    rig.source.add(0, json("{'id':1}", "{'id':1}")).end();

    assertThat(running.await().failure()).isNull();
    assertThat(sink.column("id")).containsExactly(1L);
  }

  @Test
  void correctedResendIsKeptIfALaterStepOrTheTableRefusesTheFirst() {
    given("{'id':1,'v':-1}", "{'id':1,'v':300}", "{'id':1,'v':3}", "{'id':1,'v':4}");
    sink.columns(Field.of("id", Type.INT64), Field.of("v", Type.INT8));

    assertThat(output(BY_ID + "\n- check: v > 0")).containsExactly("{id=1, v=3}");
    assertThat(errors()).hasSize(2);
  }

  @Test
  @Tag("at-least-once")
  void recordThatWaitsIsNotCommittedIfTheFirstStopsThePipeline() {
    rest = "sink: { scripted: {}, on_error: fail }";
    given("{'id':1,'v':-1}", "{'id':1,'v':2}");
    sink.always(REJECT_NEGATIVE);

    assertThat(run(BY_ID).exitCode()).isEqualTo(65);
    assertThat(rig.source.committed(0)).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"[a, b]", "'[a, b]'"})
  void keyWithANullInItEqualsNoOther(String key) {
    given("{'a':1,'b':1}", "{'a':1,'b':2}", "{'a':1,'b':1}", "{'a':1}", "{'a':1}");

    assertThat(output("- dedupe: { key: " + key + " }"))
        .containsExactly("{a=1, b=1}", "{a=1, b=2}", "{a=1}", "{a=1}");
  }

  @Test
  void bytesAndDecimalsAreComparedByValue() {
    given(
        Type.Struct.of(Field.of("a", Type.BYTES), Field.of("b", Type.Decimal.UNBOUNDED)),
        Row.of("a", new byte[] {1}, "b", new BigDecimal("1.5")),
        Row.of("a", new byte[] {1}, "b", new BigDecimal("1.50")));

    assertThat(output("- dedupe: { key: [a, b] }")).hasSize(1);
  }

  @Test
  @Tag("bounded-memory")
  void oldestKeyIsForgotten() {
    given("{'id':1}", "{'id':2}", "{'id':3}", "{'id':1}", "{'id':3}");

    run("- dedupe: { key: id, max_keys: 2 }");

    assertThat(sink.column("id")).containsExactly(1L, 2L, 3L, 1L);
  }
}
