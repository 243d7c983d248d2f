package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.Errors;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** How a run that fails in the background shows it. */
final class FailedRunTest extends PipelineFixture {
  private static final String MISSING_METHOD = "'void Client.close(Options)'";

  @Test
  void failureIsLoggedOnceUnderStartAndLeftToTheCallerOfRun() {
    sink.always(
        _ -> {
          throw Errors.PERMISSION_DENIED.because("no grant");
        });

    itemsToSink(itemSource(1)).run(_ -> {});
    assertThat(log).isEmpty();

    itemsToSink(itemSource(1)).start().await();
    assertThat(log).singleElement().asString().startsWith("test failed: auth.permission.denied");
  }

  @Test
  void statusIsFinalOnlyOnceTheRunHasEnded() {
    CompletableFuture<Void> answer = new CompletableFuture<>();
    sink.always(
        call -> {
          answer.join();
          return SinkScript.ACCEPT.answer(call);
        });
    MemorySource source = new MemorySource(1).add(0, items(0, 1));
    RunningPipeline running = itemsToSink(source).start();
    eventually(() -> source.polled(0) == 1);

    source.failNextPoll(Errors.PERMISSION_DENIED.because("no grant"));
    eventually(() -> running.health().cause() != null);
    assertThat(running.status()).isEqualTo(Status.DRAINING);

    answer.complete(null);
    eventually(() -> running.status().isFinal());
    assertThat(running.report()).isDone();
    assertThat(running.status()).isEqualTo(Status.FAILED);
  }

  @Test
  void readerWhoseLibraryDoesNotLinkEndsTheRunWithoutWaitingForTheDrain() throws Exception {
    var pipeline =
        itemsToSink(new UnlinkedSource())
            .checkpoint(CheckpointSettings.DEFAULT.withDrainTimeout(Duration.ofHours(1)));

    ExitReport report = pipeline.start().report().get(1, TimeUnit.MINUTES);

    assertThat(report.status()).isEqualTo(Status.FAILED);
    assertThat(report.failure().getMessage()).contains("wrong version", MISSING_METHOD);
  }

  @Test
  void writeWhoseLibraryDoesNotLinkIsNotRetried() {
    sink.always(
        _ -> {
          throw new NoSuchMethodError(MISSING_METHOD);
        });

    ExitReport report = finish(itemsToSink(itemSource(1)));

    assertThat(report.failure().getMessage()).contains(MISSING_METHOD);
    assertThat(sink.calls()).hasSize(1);
  }

  private static final class UnlinkedSource implements Source, SourceReader {
    @Override
    public SourceConnection connect(SourceContext context) {
      return (_, _) -> this;
    }

    @Override
    public String description() {
      return "unlinked";
    }

    @Override
    public boolean isFinite() {
      return false;
    }

    @Override
    public PolledBatch poll(Predicate<Lane> wanted, Duration maxWait) {
      throw new NoSuchMethodError(MISSING_METHOD);
    }

    @Override
    public boolean commit(Map<Lane, Long> nextOffsets) {
      return true;
    }

    @Override
    public boolean isExhausted() {
      return false;
    }

    @Override
    public void close() {
      throw new NoSuchMethodError(MISSING_METHOD);
    }
  }
}
