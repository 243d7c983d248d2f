package dev.weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import dev.weir.file.FileSource.FollowTuning;
import dev.weir.testkit.DrivenReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("at-least-once")
final class FollowTest extends SourceFixture {
  private static final Duration OFTEN = Duration.ofMillis(5);
  private static final FollowTuning PATIENT = new FollowTuning(OFTEN, Duration.ofHours(1), 4);

  private DrivenReader follow(String glob) {
    return open(new FileSource(reading(glob).follow(true).build(), PATIENT));
  }

  @Test
  void anEmptyFolderIsFineButAMissingOneIsNot() throws IOException {
    try (DrivenReader reader = follow("")) {
      assertThat(reader.poll()).isNull();
      write("a", "one\n");

      assertThat(take(reader, 1)).containsExactly("one");
      assertThat(reader.isExhausted()).isFalse();
      assertThat(reader.reader().commitsLanesInOrder()).isFalse();
    }
    for (String path : List.of("missing", "missing/*.csv")) {
      assertThatThrownBy(() -> follow(path)).hasMessageStartingWith("route.topic.not_found");
    }
  }

  @Test
  void aHalfWrittenLineWaitsAndHoldsUpNoOtherFile() throws IOException {
    write("a", "one\ntw");
    write("b", "other\n");
    try (DrivenReader reader = follow("")) {
      assertThat(take(reader, 2)).containsExactly("one", "other");
      append("a", "o\nthr");
      assertThat(take(reader, 1)).containsExactly("two");
    }
    append("a", "ee\n");

    try (DrivenReader reader = follow("")) {
      assertThat(take(reader, 1)).containsExactly("three");
    }
  }

  @Test
  void aRotatedFileIsReadOnWhetherOrNotItsNewNameMatches() throws IOException {
    for (String glob : List.of("narrow/log", "wide/log*")) {
      String log = glob.replace("*", "");
      write(log, "same\n");
      try (DrivenReader reader = follow(glob)) {
        take(reader, 1);
        rename(log, log + ".1");
        write(log, "same\n");
        assertThat(take(reader, 1)).containsExactly("same");

        append(log + ".1", "late\n");
        assertThat(take(reader, 1)).containsExactly("late");
      }
      append(log + ".1", "later\n");
      append(log, "new\n");

      try (DrivenReader reader = follow(glob)) {
        assertThat(take(reader, 2)).containsExactlyInAnyOrder("later", "new");
      }
    }
  }

  @Test
  void aFileRotatedBetweenRunsIsFinishedBeforeItsSuccessor() throws IOException {
    write("log", "one\n");
    try (DrivenReader reader = follow("log")) {
      take(reader, 1);
    }
    append("log", "two\n");
    rename("log", "log.1");
    write("log", "three\n");

    try (DrivenReader reader = follow("log")) {
      assertThat(take(reader, 2)).containsExactly("two", "three");
    }
  }

  @Test
  void aTruncatedOrOverwrittenFileStartsAgain() throws IOException {
    String padding = "x".repeat(5_000);
    write("a", "one\ntwo\n");
    try (DrivenReader reader = follow("")) {
      take(reader, 2);
      write("a", "1\n");
      assertThat(take(reader, 1)).containsExactly("1");
      write("a", "2\n" + padding + "\n");
      assertThat(take(reader, 2)).containsExactly("2", padding);

      Files.writeString(folder.resolve("a"), "3", StandardOpenOption.WRITE);
      assertThat(take(reader, 2)).containsExactly("3", padding);
    }
  }

  @Test
  void aNewFileThatMayHaveAnOldInodeIsReadWhole() throws IOException {
    write("a", "head\none\n");
    try (DrivenReader reader = follow("")) {
      take(reader, 2);
    }
    Files.delete(folder.resolve("a"));
    write("b", "head\nsix\nten\n");

    try (DrivenReader reader = follow("")) {
      assertThat(take(reader, 3)).containsExactly("head", "six", "ten");
    }
  }

  @Test
  @Tag("bounded-memory")
  void idleFilesAreClosedAndResumeWhenTheyGrow() throws IOException {
    for (int n = 10; n < 30; n++) {
      write("f" + n, n + "\nhal");
    }
    try (DrivenReader reader = follow("")) {
      assertThat(take(reader, 20)).hasSize(20).isSorted();
      await().until(() -> tailThreads() <= PATIENT.maxOpenFiles());

      append("f10", "f\n");
      assertThat(take(reader, 1)).containsExactly("half");
    }
    await().until(() -> tailThreads() == 0);
  }

  @Test
  @Tag("bounded-memory")
  void aDeletedFileGivesItsLastLineAndIsThenForgotten() throws IOException {
    FollowTuning hasty = new FollowTuning(OFTEN, Duration.ofMillis(20), 4);
    Path file = write("a", "one\nlast");
    write("b", "");
    try (DrivenReader reader = open(new FileSource(reading("").follow(true).build(), hasty))) {
      Lane lane = reader.nextWithPayloads().lane();
      Files.delete(file);
      assertThat(take(reader, 1)).containsExactly("last");

      for (int n = 0; !reader.revoked().contains(lane); n++) {
        assertThat(n).isLessThan(1_000);
        append("b", "more\n");
        take(reader, 1);
      }
      assertThat(Checkpoint.load(state).entries())
          .extracting(Checkpoint.Entry::path)
          .containsExactly(folder.resolve("b"));
    }
  }

  @Test
  void anArchiveMayGrowButFailsIfItStaysCutShort() throws IOException {
    byte[] whole = ArchivesTest.archive("gzip", "one\n", "two\n");
    Path file = Files.write(folder.resolve("a"), Arrays.copyOf(whole, whole.length - 3));
    try (DrivenReader reader = follow("")) {
      assertThat(take(reader, 2)).containsExactly("one", "two");
      Files.setLastModifiedTime(file, FileTime.fromMillis(0));

      assertThatThrownBy(reader::readToEnd).hasMessageContaining("cut short");
    }
  }

  @Test
  void withMinAgeWholeFilesAreReadAndMoved() throws IOException {
    FileSourceSettings settings =
        reading("").follow(true).minAge(Duration.ofHours(1)).moveTo(folder.resolve("done")).build();
    try (DrivenReader reader = open(new FileSource(settings, PATIENT))) {
      for (String moved : List.of("done/a", "done/a-2")) {
        Files.setLastModifiedTime(write("a", "no line feed"), FileTime.fromMillis(0));
        PolledBatch batch = reader.nextWithPayloads();
        reader.commit(batch.lane(), batch.nextOffset());

        assertThat(folder.resolve(moved)).hasContent("no line feed");
      }
    }
  }

  private static long tailThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("weir-files-tail"))
        .count();
  }
}
