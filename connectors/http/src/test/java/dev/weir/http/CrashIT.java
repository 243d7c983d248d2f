package dev.weir.http;

import static dev.weir.http.Client.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.ErrorFiles;
import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.report.ExitReport;
import dev.weir.api.sink.Batching;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.steps.StepPipeline;
import dev.weir.testkit.MemorySource;
import dev.weir.testservers.JavaProgram;
import dev.weir.testservers.Ports;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills each side's server with SIGKILL while records flow. */
@Tag("at-least-once")
@Tag("outage-is-not-bad-data")
final class CrashIT {
  private static final int KILLS = Integer.getInteger("weir.kills", 1);
  private static final int ROWS_BETWEEN_KILLS = Integer.getInteger("weir.rows", 2_000);
  private static final int CALLERS = 16;
  private static final int ROWS_PER_REQUEST = 10;

  @TempDir Path data;
  @TempDir Path stored;

  /** Runs a pipeline file with a data directory. */
  public static void main(String[] arguments) {
    Defaults defaults = Defaults.STANDARD.withDataDirectory(Path.of(arguments[1]));
    System.exit(StepPipeline.load(Path.of(arguments[0]), defaults).pipeline().run().exitCode());
  }

  @Test
  void aWebhookThatIsKilledGetsEveryRowUnderOneKey() throws IOException {
    int port = Ports.free();
    int total = (KILLS + 1) * ROWS_BETWEEN_KILLS * 3;
    MemorySource source = new MemorySource(1);
    HttpSinkSettings settings =
        HttpSinkSettings.builder()
            .url("http://127.0.0.1:" + port)
            .writesInFlight(4)
            .batch(new Batching(20, 1 << 20, Duration.ofMillis(10)))
            .build();
    try (JavaProgram webhook = JavaProgram.start(Receiver.class, port, "" + port, "" + stored);
        RunningPipeline running =
            Pipeline.named("out")
                .from(source, Json.lines(Row.class))
                .to(new HttpSink(settings, Json.linesWriter()), Row.class)
                .dataDirectory(data)
                .start()) {
      int added = 0;
      for (int kill = 0; kill < KILLS; kill++) {
        int before = added;
        added = add(source, added, added + ROWS_BETWEEN_KILLS * 2);
        soon().until(() -> running.counts().written() > before);
        webhook.kill();
        added = add(source, added, added + ROWS_BETWEEN_KILLS);
        soon().until(() -> !running.health().isReady());
        webhook.restart();
      }
      add(source, added, total);
      source.end();
      ExitReport report = running.await();

      assertThat(report.failure()).isNull();
      assertThat(report.counts().errors()).isZero();
    }
    assertThat(storedLines().stream().sorted()).isEqualTo(lines(0, total).sorted().toList());
  }

  @Test
  void callersThatRetryLoseNothingToAKilledPipeline() throws IOException {
    Client client = new Client();
    String text =
        """
        source: { http: { listen: '%s', token: %s } }
        sink: { file: { directory: '%s' } }
        """
            .formatted(client.address(), Client.TOKEN, stored);
    Path file = Files.writeString(data.resolve("in.yaml"), text);
    AtomicInteger next = new AtomicInteger();
    AtomicBoolean enough = new AtomicBoolean();
    try (JavaProgram service = JavaProgram.start(CrashIT.class, client.port, "" + file, "" + data);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<CompletableFuture<Void>> callers = new ArrayList<>();
      for (int i = 0; i < CALLERS; i++) {
        callers.add(CompletableFuture.runAsync(() -> call(client, next, enough), threads));
      }
      try {
        for (int kill = 0; kill <= KILLS; kill++) {
          int goal = next.get() + ROWS_BETWEEN_KILLS;
          soon().until(() -> next.get() > goal);
          if (kill < KILLS) {
            service.restart();
          }
        }
      } finally {
        enough.set(true);
      }
      callers.forEach(CompletableFuture::join);
    }

    assertThat(storedLines().stream().distinct().sorted())
        .isEqualTo(lines(0, next.get()).sorted().toList());
    try (var errors = ErrorFiles.of(data, "in").read()) {
      assertThat(errors).isEmpty();
    }
  }

  private static void call(Client client, AtomicInteger next, AtomicBoolean enough) {
    while (!enough.get()) {
      int first = next.getAndAdd(ROWS_PER_REQUEST);
      String body = lines(first, first + ROWS_PER_REQUEST).collect(joining("\n"));
      if (!isTaken(client, body)) {
        soon().pollInterval(Duration.ofMillis(200)).until(() -> isTaken(client, body));
      }
    }
  }

  private static boolean isTaken(Client client, String body) {
    try {
      return client.post(body).status() == 200;
    } catch (CompletionException _) {
      return false;
    }
  }

  private static int add(MemorySource source, int from, int to) {
    lines(from, to).forEach(line -> source.add(0, null, line.getBytes(UTF_8), List.of()));
    return to;
  }

  private static Stream<String> lines(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{\"id\":" + id + "}");
  }

  private List<String> storedLines() throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(stored)) {
      for (Path file : files.toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }
}
