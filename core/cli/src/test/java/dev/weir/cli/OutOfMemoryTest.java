package dev.weir.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes whose heap is too small. */
final class OutOfMemoryTest {
  private Workspace workspace;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @Test
  void aStepThatKeepsTooMuchIsNotTakenForABug() throws Exception {
    workspace.write(
        "keys.jsonl",
        IntStream.range(0, 300_000)
            .mapToObj(i -> "{\"id\":\"" + i + "x".repeat(90) + "\"}\n")
            .collect(joining()));
    workspace.write(
        "p.yaml",
        """
        source: { file: { path: keys.jsonl } }
        steps:
          - dedupe: { key: id, max_keys: 1000000 }
        sink: { file: { path: out.jsonl } }
        """);

    assertEndsForLackOfMemory(Weir.class);
  }

  @Test
  void dedupeRemembersKeysThatTogetherOutgrowTheHeap() throws Exception {
    workspace.write(
        "keys.jsonl",
        IntStream.rangeClosed(0, 12_000)
            .mapToObj(i -> "{\"id\":\"" + "x".repeat(4_000) + i % 12_000 + "\"}\n")
            .collect(joining()));
    workspace.write(
        "p.yaml",
        """
        source: { file: { path: keys.jsonl } }
        steps:
          - dedupe: { key: id }
          - set: { id: size(id) }
        sink: { file: { path: out.jsonl } }
        """);

    Process weir = workspace.start("-Xmx32m", Weir.class, "run", "p.yaml");

    assertThat(weir.waitFor()).as(Files.readString(workspace.directory.resolve("output"))).isZero();
    assertThat(Files.readAllLines(workspace.directory.resolve("out.jsonl"))).hasSize(12_000);
  }

  @Test
  void aHeapThatStaysFullEndsTheProcess() throws Exception {
    assertEndsForLackOfMemory(Hoarder.class);
  }

  private void assertEndsForLackOfMemory(Class<?> main) throws IOException, InterruptedException {
    Path output = workspace.directory.resolve("output");
    Process weir = workspace.start("-Xmx32m", main, "run", "p.yaml");

    try {
      assertThat(weir.waitFor(Duration.ofMinutes(2))).as(Files.readString(output)).isTrue();
    } finally {
      weir.destroyForcibly();
    }
    assertThat(output).content().contains("ERROR core.memory.exhausted");
    assertThat(weir.exitValue()).isEqualTo(70);
  }

  /** One thread fills the heap to the last byte and dies, while another waits for it. */
  static final class Hoarder {
    private static Object[] hoard;

    public static void main(String[] arguments) throws InterruptedException {
      Thread.setDefaultUncaughtExceptionHandler(new UncaughtFailureHandler(Terminal.ofProcess()));
      Thread.ofPlatform().start(Hoarder::fill);
      new CountDownLatch(1).await();
    }

    private static void fill() {
      while (true) {
        hoard = new Object[] {hoard};
      }
    }
  }
}
