package dev.weir.grpc;

import static dev.weir.grpc.Receiver.soon;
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
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the receiving pipeline with SIGKILL while records flow. */
@Tag("at-least-once")
@Tag("outage-is-not-bad-data")
final class CrashIT {
  private static final int KILLS = Integer.getInteger("weir.kills", 1);
  private static final int BACKLOG = Integer.getInteger("weir.rows", 20_000);

  @TempDir Path data;
  @TempDir Path stored;
  private final MemorySource source = new MemorySource(1);
  private int added;

  /** Runs a pipeline file whose folder is its data directory. */
  public static void main(String[] arguments) {
    Path file = Path.of(arguments[0]);
    StepPipeline.load(file, Defaults.STANDARD.withDataDirectory(file.getParent())).pipeline().run();
  }

  @Test
  void noRecordIsMissingAndNoneIsAnError() throws IOException {
    Receiver receiver = new Receiver();
    String yaml =
        """
        source: { weir: { listen: '%s', secret: open sesame } }
        sink: { file: { directory: '%s' } }
        """
            .formatted(receiver.address, stored);
    Path file = Files.writeString(data.resolve("in.yaml"), yaml);
    Batching small = new Batching(100, 1 << 20, Duration.ofMillis(10));
    try (JavaProgram program = JavaProgram.start(CrashIT.class, receiver.port, file.toString());
        RunningPipeline sender =
            Pipeline.named("out")
                .from(source, Json.lines(Row.class))
                .to(
                    new WeirSink(receiver.sender().writesInFlight(4).batch(small).build()),
                    Row.class)
                .dataDirectory(data)
                .start()) {
      for (int kill = 0; kill < KILLS; kill++) {
        int before = added;
        addBacklog();
        soon().until(() -> sender.counts().written() > before);
        program.kill();
        addBacklog();
        soon().until(() -> !sender.health().isReady());
        program.restart();
      }
      source.end();
      ExitReport report = sender.await();
      assertThat(report.failure()).isNull();
      assertThat(report.counts().errors()).isZero();
    }
    List<String> missing = new ArrayList<>(lines(0, added));
    missing.removeAll(storedLines());
    assertThat(missing).isEmpty();
    try (var errors = ErrorFiles.of(data, "in").read()) {
      assertThat(errors).isEmpty();
    }
  }

  private void addBacklog() {
    source.add(0, lines(added, added + BACKLOG));
    added += BACKLOG;
  }

  private static List<String> lines(int from, int to) {
    return IntStream.range(from, to).mapToObj(id -> "{\"id\":" + id + "}").toList();
  }

  private Set<String> storedLines() throws IOException {
    Set<String> all = new HashSet<>();
    try (Stream<Path> files = Files.list(stored)) {
      for (Path each : files.toList()) {
        all.addAll(Files.readAllLines(each));
      }
    }
    return all;
  }
}
