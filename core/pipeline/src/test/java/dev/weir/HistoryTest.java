package dev.weir;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.report.Counts;
import dev.weir.api.report.Status;
import dev.weir.testkit.MemorySource;
import dev.weir.testkit.SinkScript;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

final class HistoryTest extends PipelineFixture {
  private static final Path SAMPLE = Path.of("src/test/resources/history-format-1.jsonl");

  @Test
  void eachChangeOfStatusIsKeptWithItsCauseAndCounts() {
    MemorySource source = new MemorySource(1);
    try (RunningPipeline running = itemsToSink(source).start()) {
      eventually(() -> running.status() == Status.RUNNING);
      sink.always(SinkScript.UNREACHABLE);
      source.add(0, items(0, 3));
      eventually(() -> running.health().retry() != null);
      sink.always(SinkScript.ACCEPT);
      eventually(() -> source.committed(0) == 3 && running.status() == Status.RUNNING);
    }

    List<HistoryEntry> entries = history().read();
    assertThat(entries)
        .map(entry -> entry.status().toString())
        .containsExactly("starting", "running", "recovering", "running", "draining", "stopped");
    assertThat(entries.get(2).cause().code()).isEqualTo("transport.connection.failed");
    assertThat(entries.getLast().counts().written()).isEqualTo(3);
    assertThat(entries).map(HistoryEntry::run).containsOnly(entries.getFirst().run());
  }

  @Test
  @Tag("safe-output")
  void alertStaysUntilThePipelineRunsAgain() throws IOException {
    sink.failToDescribe(Errors.PERMISSION_DENIED.because("no").with(ErrorField.MESSAGE, "hunter2"));
    finish(itemsToSink(itemSource(1)));
    assertThat(history().alert().orElseThrow().cause().code()).isEqualTo("auth.permission.denied");
    assertThat(Files.readString(file())).doesNotContain("hunter2");

    sink.failToDescribe(Errors.CONNECTION_FAILED.because("down"));
    try (RunningPipeline running = itemsToSink(itemSource(1)).start()) {
      eventually(() -> running.status() == Status.RECOVERING);
    }
    assertThat(history().alert().orElseThrow().status()).isEqualTo(Status.FAILED);

    sink.failToDescribe(null);
    finish(itemsToSink(itemSource(1)));
    assertThat(history().alert()).isEmpty();
  }

  @Test
  void runThatCannotBePreparedIsRecordedAndACheckIsNot() {
    itemsToSink(itemSource(1)).check();
    assertThat(history().read()).isEmpty();

    Pipeline<Item> pipeline =
        itemsToSink(itemSource(1))
            .prepareState(
                _ -> {
                  throw Errors.STATE_CORRUPTED.because("damaged");
                });
    assertThatThrownBy(pipeline::start).hasMessageContaining("storage.state.corrupted");

    assertThat(history().alert()).isPresent();
  }

  @Test
  void formatOneIsReadAndWrittenAsItsSampleHasIt() throws IOException {
    Files.copy(SAMPLE, Files.createDirectories(data.resolve("sample")).resolve("history.jsonl"));
    Files.createDirectories(file().getParent());

    List<HistoryEntry> entries = History.of(data, "sample").read();
    entries.forEach(history()::append);

    assertThat(entries.getLast())
        .isEqualTo(
            new HistoryEntry(
                Instant.parse("2026-03-01T08:00:00Z"),
                Instant.parse("2026-03-01T09:30:00Z"),
                Status.DEGRADED,
                new FailureSummary(
                    "transport.connection.failed",
                    "The server cannot be reached",
                    Map.of("sink", "sink", "server", "db:5432"),
                    "Check that it is running, and its address.",
                    69),
                new Counts(40, 31, 4, 3, 2, Map.of())));
    assertThat(file()).hasSameTextualContentAs(SAMPLE);
  }

  @Test
  void tornLineAndLaterFormatCostNoOtherEntry() throws IOException {
    Files.createDirectories(file().getParent());
    Files.writeString(file(), Files.readString(SAMPLE).replaceFirst(":1,", ":2,"));
    Files.writeString(file(), "{\"format_version\":1,\"ru", APPEND);

    finish(itemsToSink(itemSource(1)));

    assertThat(history().read())
        .map(HistoryEntry::status)
        .startsWith(Status.RUNNING, Status.DEGRADED, Status.STARTING)
        .endsWith(Status.FINISHED);
  }

  @Test
  void sizeIsBoundedAndTheNewestAreKept() throws IOException {
    Files.createDirectories(file().getParent());
    for (int i = 1; i <= 5_000; i++) {
      Instant time = Instant.ofEpochSecond(i);
      history().append(new HistoryEntry(Instant.EPOCH, time, Status.RUNNING, null, Counts.ZERO));
    }

    try (Stream<Path> files = Files.list(file().getParent())) {
      assertThat(files.mapToLong(each -> each.toFile().length()).sum())
          .isBetween((long) History.MAX_FILE_BYTES, 2L * History.MAX_FILE_BYTES);
    }
    List<Long> seconds =
        history().read().stream().map(each -> each.time().getEpochSecond()).toList();
    assertThat(seconds).isSorted().endsWith(5_000L).startsWith(5_001L - seconds.size());
  }

  @Test
  void historyThatCannotBeWrittenStopsNothing() throws IOException {
    Files.createDirectories(file());

    assertThat(finish(itemsToSink(itemSource(1))).exitCode()).isZero();
    assertThat(log).anyMatch(line -> line.contains("cannot be written"));
  }

  private History history() {
    return History.of(data, "test");
  }

  private Path file() {
    return data.resolve("test/history.jsonl");
  }
}
