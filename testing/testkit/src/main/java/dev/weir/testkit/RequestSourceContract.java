package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.source.Caller;
import dev.weir.api.source.Payload;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@link SourceContract} for a source that answers requests. Such a source has no end and stores no
 * position: after a failure, its callers send their requests again.
 */
public abstract class RequestSourceContract {
  /** The outcome of a request whose caller need not send it again. */
  protected static final String DELIVERED = "delivered";

  private static final String UNAVAILABLE = Errors.CONNECTION_FAILED.code();
  private static final List<String> FEW = SourceContract.payloads(20);
  private static final List<String> MANY = SourceContract.payloads(2_000);
  private static final Duration PAUSE = Duration.ofMillis(100);

  /** A source that admits this many requests at once, at the address that {@link #send} uses. */
  protected abstract Source sourceOf(int maxRequests);

  /**
   * Starts one request. Each payload is a JSON object on one line.
   *
   * @return {@link #DELIVERED}, or the code of the failure that the caller is told of
   */
  protected abstract CompletableFuture<String> send(List<String> payloads);

  /** Override this if the source's protocol wraps what was sent. */
  protected String textOf(ByteBuffer value) {
    return UTF_8.decode(value.duplicate()).toString();
  }

  /** Override this to add what the source needs, such as a framing. */
  protected TestContext context(Path stateDirectory) {
    return new TestContext(stateDirectory);
  }

  @Test
  @Tag("bounded-memory")
  protected void aRequestIsOneBatchThatReportsItsSizeAndStaysValid(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(2).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      var _ = send(MANY);
      PolledBatch first = reader.nextWithPayloads();
      var _ = send(FEW);
      PolledBatch second = reader.nextWithPayloads();

      assertThat(texts(first)).isEqualTo(MANY);
      assertThat(texts(second)).isEqualTo(FEW);
      assertThat(first.retainedBytes())
          .isBetween((long) String.join("", MANY).length(), context(state).workerBudgetBytes());
      assertThat(second.payloads()).map(Payload::lane).containsOnly(first.lane());
      assertThat(second.payloads())
          .map(Payload::offset)
          .isEqualTo(LongStream.range(first.nextOffset(), second.nextOffset()).boxed().toList());
    }
  }

  @Test
  @Tag("at-least-once")
  protected void onlyADeliveryAnswersTheCaller(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(1).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      CompletableFuture<String> outcome = send(FEW);
      PolledBatch batch = reader.nextWithPayloads();
      reader.commit(batch.lane(), batch.nextOffset());
      assertThat(reader.pollWantingNothing(PAUSE)).isEmpty();
      assertThat(outcome).isNotDone();

      callerOf(batch).delivered(FEW.size());
      assertThat(outcome.join()).isEqualTo(DELIVERED);
      assertThat(reader.poll()).isNull();
      assertThat(reader.isExhausted()).isFalse();
    }
  }

  @Test
  @Tag("at-least-once")
  protected void anAbandonedRequestFailsAndIsTakenWhenSentAgain(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(2).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      CompletableFuture<String> outcome = send(FEW);
      callerOf(reader.nextWithPayloads()).abandoned(Errors.CONNECTION_FAILED.because("a test"));

      assertThat(outcome.join()).isEqualTo(UNAVAILABLE);
      deliverOne(reader);
    }
  }

  @Test
  @Tag("at-least-once")
  protected void closingAReaderFailsItsRequestsAndTheNextTakesThemAgain(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(2).connect(context(state))) {
      CompletableFuture<String> outcome = send(FEW);
      try (DrivenReader reader = new DrivenReader(connection, 0)) {
        PolledBatch batch = reader.nextWithPayloads();
        reader.commit(batch.lane(), batch.nextOffset());
      }

      assertThat(outcome.join()).isEqualTo(UNAVAILABLE);
      try (DrivenReader reopened = new DrivenReader(connection, 0)) {
        deliverOne(reopened);
      }
    }
  }

  @Test
  @Tag("bounded-memory")
  protected void unwantedLaneGivesNothingAndTwoWorkersNeverShareARequest(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(1).connect(context(state).withWorkers(2));
        DrivenReader paused = new DrivenReader(connection, 0);
        DrivenReader other = new DrivenReader(connection, 1)) {
      var _ = send(FEW);

      assertThat(paused.pollWantingNothing(PAUSE)).isEmpty();
      assertThat(texts(other.nextWithPayloads())).isEqualTo(FEW);
      assertThat(paused.poll()).isNull();
    }
  }

  @Test
  @Tag("bounded-memory")
  protected void aFullSourceRefusesARequestWhole(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(1).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      var _ = send(MANY);
      reader.nextWithPayloads();

      assertThat(send(FEW).join()).isEqualTo(Errors.QUEUE_SATURATED.code());
      assertThat(reader.poll()).isNull();
    }
  }

  @Test
  @Tag("outage-is-not-bad-data")
  protected void callersAreTurnedAwayForAsLongAsAnOutageLasts(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(1).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      connection.setOutage(Errors.CREDENTIALS_INVALID.because("the sink's, not the caller's"));
      assertThat(send(FEW).join()).isEqualTo(UNAVAILABLE);
      assertThat(reader.poll()).isNull();

      connection.setOutage(null);
      deliverOne(reader);
    }
  }

  @Test
  @Tag("at-least-once")
  protected void aStoppingSourceAdmitsNothingAndAnswersWhatItHasPolled(@TempDir Path state) {
    try (SourceConnection connection = sourceOf(2).connect(context(state));
        DrivenReader reader = new DrivenReader(connection, 0)) {
      CompletableFuture<String> outcome = send(MANY);
      PolledBatch polled = reader.nextWithPayloads();
      connection.stopAdmitting();

      assertThat(send(FEW).join()).isEqualTo(UNAVAILABLE);
      callerOf(polled).delivered(MANY.size());
      assertThat(outcome.join()).isEqualTo(DELIVERED);
    }
  }

  @Test
  protected void anEmptyRequestNeedsNoWorker(@TempDir Path state) {
    try (SourceConnection _ = sourceOf(1).connect(context(state))) {
      assertThat(send(List.of()).join()).isEqualTo(DELIVERED);
    }
  }

  @Test
  protected void aPreviewTakesNeitherThePortNorACallersRecords(@TempDir Path state) {
    Source source = sourceOf(1);
    assertThat(source.isFinite()).isFalse();
    assertThat(source.replies()).isNotEqualTo(Replies.NONE);
    try (SourceConnection running = source.connect(context(state));
        DrivenReader reader = new DrivenReader(running, 0);
        SourceConnection preview = source.connect(context(state).asPreview());
        DrivenReader previewReader = new DrivenReader(preview, 0)) {
      assertThat(previewReader.readToEnd()).isEmpty();
      deliverOne(reader);
    }
  }

  private void deliverOne(DrivenReader reader) {
    CompletableFuture<String> outcome = send(FEW);
    PolledBatch batch = reader.nextWithPayloads();
    assertThat(texts(batch)).isEqualTo(FEW);
    callerOf(batch).delivered(FEW.size());
    assertThat(outcome.join()).isEqualTo(DELIVERED);
  }

  private static Caller callerOf(PolledBatch batch) {
    return requireNonNull(batch.caller(), "A request has no caller");
  }

  private List<String> texts(PolledBatch batch) {
    return batch.payloads().stream().map(SourceContract::valueOf).map(this::textOf).toList();
  }
}
