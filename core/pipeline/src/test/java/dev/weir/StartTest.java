package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.ConnectorContext;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatReader;
import dev.weir.api.report.ExitReport;
import dev.weir.api.type.Row;
import dev.weir.engine.schedule.ThreadScheduler;
import dev.weir.json.Json;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What a run spares itself at its start, and what runs share. */
class StartTest extends PipelineFixture {
  @Test
  void theReaderThatHasTypedTheRowsGoesOnToDecodeThem() {
    AtomicInteger opened = new AtomicInteger();
    Format counting =
        new Format() {
          @Override
          public FormatReader<?> open(List<String> topics, ConnectorContext context) {
            opened.incrementAndGet();
            return Json.lines(Row.class).format().open(topics, context);
          }

          @Override
          public String name() {
            return "json";
          }
        };

    ExitReport report =
        finish(
            Pipeline.named("test")
                .from(itemSource(3), new Decoding<>(counting, Row.class))
                .to(sink, Row.class)
                .dataDirectory(data));

    assertThat(report.counts().written()).isEqualTo(3);
    assertThat(opened).hasValue(1);
  }

  @Test
  void aRunInterruptsOnlyItsOwnCalls() throws InterruptedException {
    ThreadScheduler ending = new ThreadScheduler("ending");
    CountDownLatch gate = new CountDownLatch(1);
    CompletableFuture<Boolean> ownPasses = waitAt(gate, ending);
    CompletableFuture<Boolean> otherPasses = waitAt(gate, new ThreadScheduler("other"));

    ending.interruptOthers();
    assertThat(ownPasses.join()).isFalse();
    gate.countDown();
    assertThat(otherPasses.join()).isTrue();
  }

  @Test
  void aCallHasTheNameAndTheClassLoaderOfItsRun() throws IOException {
    Thread self = Thread.currentThread();
    ClassLoader usual = self.getContextClassLoader();
    try (URLClassLoader own = new URLClassLoader(new URL[0], usual)) {
      self.setContextClassLoader(own);
      ThreadScheduler scheduler = new ThreadScheduler("orders");
      self.setContextClassLoader(usual);

      CompletableFuture<List<Object>> seen =
          CompletableFuture.supplyAsync(
              () ->
                  List.of(
                      Thread.currentThread().getName(),
                      Thread.currentThread().getContextClassLoader()),
              scheduler::execute);

      assertThat(seen.join()).containsExactly("weir-orders-io", own);
    }
  }

  /** Returns once the call is under way. */
  private static CompletableFuture<Boolean> waitAt(CountDownLatch gate, ThreadScheduler scheduler)
      throws InterruptedException {
    CountDownLatch underWay = new CountDownLatch(1);
    CompletableFuture<Boolean> passes = new CompletableFuture<>();
    scheduler.execute(
        () -> {
          underWay.countDown();
          try {
            gate.await();
            passes.complete(true);
          } catch (InterruptedException _) {
            passes.complete(false);
          }
        });
    underWay.await();
    return passes;
  }
}
