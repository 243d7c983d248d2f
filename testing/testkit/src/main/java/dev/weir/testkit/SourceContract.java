package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What the engine relies on in every source. A source's test extends this class, or {@link
 * RequestSourceContract} if it answers requests.
 */
public abstract class SourceContract {
  private static final List<String> FEW = payloads(20);

  /** Some megabytes, so that a source needs several batches and refills its buffers. */
  private static final List<String> MANY = payloads(6_000);

  /**
   * A finite source that nobody has read yet, holding these payloads in one lane. Each is a JSON
   * object on one line, to be stored as UTF-8. A test may connect to the source several times.
   */
  protected abstract Source sourceOf(List<String> payloads) throws Exception;

  /** Override this to add what the source needs, such as a framing. */
  protected TestContext context(Path stateDirectory) {
    return new TestContext(stateDirectory);
  }

  @Test
  protected void givesThePayloadsOfALaneInOrder(@TempDir Path state) throws Exception {
    List<PolledBatch> batches = run(sourceOf(MANY), state);

    assertThat(texts(batches)).isEqualTo(MANY);
    assertThat(batches.stream().map(PolledBatch::lane).distinct()).hasSize(1);
    long floor = Long.MIN_VALUE;
    for (PolledBatch batch : batches) {
      for (Payload payload : batch.payloads()) {
        assertThat(payload.lane()).isEqualTo(batch.lane());
        assertThat(payload.offset()).isGreaterThanOrEqualTo(floor);
        floor = payload.offset() + 1;
      }
      assertThat(batch.nextOffset()).isGreaterThanOrEqualTo(floor);
      floor = batch.nextOffset();
    }
  }

  @Test
  protected void payloadsStayValidAfterLaterPolls(@TempDir Path state) throws Exception {
    try (SourceConnection connection = sourceOf(MANY).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      PolledBatch first = reader.nextWithPayloads();
      List<String> whenPolled = texts(List.of(first));

      reader.readToEnd();

      assertThat(texts(List.of(first)))
          .isEqualTo(whenPolled)
          .isEqualTo(MANY.subList(0, whenPolled.size()));
    }
  }

  @Test
  @Tag("bounded-memory")
  protected void batchesReportTheirSize(@TempDir Path state) throws Exception {
    for (PolledBatch batch : run(sourceOf(MANY), state)) {
      assertThat(batch.retainedBytes())
          .isGreaterThanOrEqualTo(String.join("", texts(List.of(batch))).length())
          .isLessThan(context(state).workerBudgetBytes());
    }
  }

  @Test
  @Tag("at-least-once")
  protected void nextRunResumesAfterACommittedBatch(@TempDir Path state) throws Exception {
    Source source = sourceOf(MANY);
    PolledBatch first;
    try (SourceConnection connection = source.connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      first = reader.nextWithPayloads();
      reader.readToEnd();
      reader.commit(first.lane(), first.nextOffset());
    }

    assertThat(texts(run(source, state)))
        .isEqualTo(MANY.subList(first.payloads().size(), MANY.size()));
  }

  @Test
  @Tag("at-least-once")
  protected void nextRunResumesAtAPayloadCommittedInMidBatch(@TempDir Path state) throws Exception {
    Source source = sourceOf(FEW);
    try (SourceConnection connection = source.connect(context(state))) {
      readAllAndCommitAt(connection, 7);
    }

    assertThat(texts(run(source, state))).isEqualTo(FEW.subList(7, FEW.size()));
  }

  @Test
  @Tag("at-least-once")
  protected void reopenedReaderResumesAtTheLastCommit(@TempDir Path state) throws Exception {
    try (SourceConnection connection = sourceOf(FEW).connect(context(state))) {
      readAllAndCommitAt(connection, 7);

      try (DrivenReader reopened = new DrivenReader(connection, 0)) {
        assertThat(texts(reopened.readToEnd())).isEqualTo(FEW.subList(7, FEW.size()));
      }
    }
  }

  @Test
  protected void nothingIsLeftOnceAllIsCommitted(@TempDir Path state) throws Exception {
    Source source = sourceOf(FEW);
    try (SourceConnection connection = source.connect(context(state))) {
      assertThat(texts(work(connection, 0))).isEqualTo(FEW);
    }

    assertThat(texts(run(source, state))).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  protected void closingCommitsNothing(@TempDir Path state) throws Exception {
    Source source = sourceOf(FEW);

    assertThat(texts(run(source, state))).isEqualTo(FEW);
    assertThat(texts(run(source, state))).isEqualTo(FEW);
  }

  @Test
  @Tag("bounded-memory")
  protected void unwantedLaneGivesNothingAndLosesNothing(@TempDir Path state) throws Exception {
    try (SourceConnection connection = sourceOf(MANY).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(reader.pollWantingNothing(Duration.ofMillis(300))).isEmpty();
      assertThat(reader.isExhausted()).isFalse();

      PolledBatch first = reader.nextWithPayloads();
      assertThat(reader.pollWantingNothing(Duration.ofMillis(300))).isEmpty();

      assertThat(texts(reader.readToEnd()))
          .isEqualTo(MANY.subList(first.payloads().size(), MANY.size()));
    }
  }

  @Test
  protected void exhaustedReaderGivesNothingMore(@TempDir Path state) throws Exception {
    Source source = sourceOf(FEW);
    assertThat(source.isFinite()).isTrue();
    try (SourceConnection connection = source.connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      assertThat(reader.isExhausted()).isFalse();
      assertThat(texts(reader.readToEnd())).isEqualTo(FEW);

      assertThat(reader.poll()).isNull();
      assertThat(reader.isExhausted()).isTrue();
    }
  }

  @Test
  protected void emptySourceIsExhaustedWithoutPayloads(@TempDir Path state) throws Exception {
    assertThat(texts(run(sourceOf(List.of()), state))).isEmpty();
  }

  @Test
  protected void twoWorkersNeverShareAPayload(@TempDir Path state) throws Exception {
    try (SourceConnection connection = sourceOf(MANY).connect(context(state).withWorkers(2));
        ExecutorService threads = Executors.newFixedThreadPool(2)) {
      Future<List<String>> first = threads.submit(() -> texts(work(connection, 0)));
      Future<List<String>> second = threads.submit(() -> texts(work(connection, 1)));

      // A lane may move in mid-run, and then the other worker carries on from the commit.
      assertThat(MANY)
          .isIn(concatenate(first.get(), second.get()), concatenate(second.get(), first.get()));
    }
  }

  /** A whole run that commits nothing. */
  private List<PolledBatch> run(Source source, Path state) {
    try (SourceConnection connection = source.connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      return reader.readToEnd();
    }
  }

  private static List<PolledBatch> work(SourceConnection connection, int worker) {
    try (DrivenReader reader = new DrivenReader(connection, worker)) {
      return reader.deliverToEnd();
    }
  }

  private static void readAllAndCommitAt(SourceConnection connection, int index) {
    try (DrivenReader reader = new DrivenReader(connection, 0)) {
      Payload payload = payloadsOf(reader.readToEnd()).get(index);
      reader.commit(payload.lane(), payload.offset());
    }
  }

  private static List<String> concatenate(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static List<Payload> payloadsOf(List<PolledBatch> batches) {
    return batches.stream().<Payload>flatMap(batch -> batch.payloads().stream()).toList();
  }

  private static List<String> texts(List<PolledBatch> batches) {
    return payloadsOf(batches).stream().map(SourceContract::text).toList();
  }

  private static String text(Payload payload) {
    return UTF_8.decode(valueOf(payload).duplicate()).toString();
  }

  static ByteBuffer valueOf(Payload payload) {
    ByteBuffer value = requireNonNull(payload.value(), "A payload has no value");
    assertThat(value.hasArray()).as("the value has an accessible array").isTrue();
    return value;
  }

  static List<String> payloads(int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> "{\"n\":" + n + ",\"text\":\"é" + "x".repeat(n % 1_000) + "\"}")
        .toList();
  }
}
