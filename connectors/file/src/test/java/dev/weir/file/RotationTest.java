package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.PolledBatch;
import dev.weir.file.FileSource.FollowTuning;
import dev.weir.testkit.DrivenReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs that are rotated by copying, compressing or through a link. */
@Tag("at-least-once")
final class RotationTest extends SourceFixture {
  private static final Duration OFTEN = Duration.ofMillis(2);

  /** Ahead of the real one, and moved by hand, as two writes may fall into one of its ticks. */
  private Instant clock = Instant.now().plusSeconds(10);

  private DrivenReader follow(String glob) {
    return follow(glob, Duration.ofHours(1));
  }

  private DrivenReader follow(String glob, Duration quietPeriod) {
    return open(
        new FileSource(
            reading(glob).follow(true).build(), new FollowTuning(OFTEN, quietPeriod, 64)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.log", "app.log*"})
  void aCopyGivesOnlyWhatWasUnreadBeforeTheTruncation(String glob) throws IOException {
    write("app.log", "one\ntw");
    try (DrivenReader reader = follow(glob)) {
      assertThat(take(reader, 1)).containsExactly("one");
      write("app.log.1", "one\ntwo\nthree\n");
      write("app.log", "four\n");
      assertThat(takeAll(reader, 3)).containsExactly("two", "three", "four");
    }
    try (DrivenReader reader = follow(glob)) {
      assertThat(takeAll(reader, 0)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"app.log", "app.log*"})
  void aCopyThatIsShorterThanWhatWasReadGivesNothing(String glob) throws IOException {
    write("app.log", "one\ntwo\n");
    try (DrivenReader reader = follow(glob)) {
      take(reader, 2);
      write("app.log.1", "one\ntwo\n");
      assertThat(takeAll(reader, 0)).isEmpty();
      write("app.log", "");
      append("app.log", "three\n");
      assertThat(takeAll(reader, 1)).containsExactly("three");

      rename("app.log.1", "app.log.2");
      write("app.log.1", "three\n");
      append("app.log", "after the copy\n");
      assertThat(takeAll(reader, 1)).containsExactly("after the copy");
      write("app.log", "four\n");
      assertThat(takeAll(reader, 1)).containsExactly("four");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "app.log, true, ''", "app.log*, true, ''", "app.log, false, ''", "app.log*, false, ''",
    "app.log, true, .gz", "app.log*, true, .gz", "app.log, false, .gz", "app.log*, false, .gz"
  })
  void rotationsWhileStoppedAreReadInOrder(String glob, boolean copies, String ending)
      throws IOException {
    write("app.log", "old\n");
    rotate(copies, ending);
    log("one\n");
    try (DrivenReader reader = follow(glob)) {
      assertThat(takeAll(reader, glob.endsWith("*") ? 2 : 1)).contains("one");
    }
    log("two\n");
    rotate(copies, ending);
    log("three\n");
    rotate(copies, ending);
    log("four\n");
    try (DrivenReader reader = follow(glob)) {
      assertThat(takeAll(reader, 3)).containsExactly("two", "three", "four");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLogThatWasEmptyAtTheStopLosesNothing(boolean copies) throws IOException {
    write("app.log", "one\n");
    try (DrivenReader reader = follow("app.log")) {
      take(reader, 1);
      rotate(copies, "");
      await().pollInSameThread().pollInterval(OFTEN).until(() -> commitAll(reader).size() == 2);
    }
    log("two\n");
    rotate(copies, "");
    log("three\n");
    try (DrivenReader reader = follow("app.log")) {
      assertThat(takeAll(reader, 2)).containsExactly("two", "three");
    }
  }

  @ParameterizedTest
  @CsvSource({"true, ''", "false, ''", "false, .gz"})
  void aLogThatHadNoWholeRecordAtTheStopLosesNothing(boolean copies, String ending)
      throws IOException {
    write("app.log", "n=");
    try (DrivenReader reader = follow("app.log")) {
      await().pollInSameThread().pollInterval(OFTEN).until(() -> !commitAll(reader).isEmpty());
    }
    log("1\n");
    rotate(copies, ending);
    log("n=2\n");
    try (DrivenReader reader = follow("app.log")) {
      assertThat(takeAll(reader, 2)).containsExactly("n=1", "n=2");
    }
  }

  @ParameterizedTest
  @CsvSource({"app.2.log, app.1.log", "app-2026-03-01-9.log, app-2026-03-01-10.log"})
  void generationsWithTheNumberBeforeTheEndingAreRead(String older, String newer)
      throws IOException {
    write("app.log", "one\n");
    try (DrivenReader reader = follow("app.log")) {
      take(reader, 1);
    }
    log("two\n");
    moveAway(false, older);
    log("three\n");
    moveAway(false, newer);
    log("four\n");
    write("app-8080.log", "another log\n");
    touch("app-8080.log");
    try (DrivenReader reader = follow("app.log")) {
      assertThat(takeAll(reader, 3)).containsExactly("two", "three", "four");
    }
  }

  @Test
  void generationsWithTheNumberBeforeTheEndingAreReadWhileRunning() throws IOException {
    write("app.log", "one\n");
    try (DrivenReader reader = follow("app.log")) {
      take(reader, 1);
      write("app.1.log", "two\n");
      touch("app.1.log");
      rename("app.log", "app.2.log");
      write("app.log", "three\n");
      assertThat(takeAll(reader, 2)).containsExactly("two", "three");
    }
  }

  @Test
  void aLogThatIsNotMadeAgainByTheNextStartIsFinishedAndAwaited() throws IOException {
    write("app.log", "one\n");
    try (DrivenReader reader = follow("app.log")) {
      take(reader, 1);
    }
    log("two\n");
    rename("app.log", "app.log.1");
    try (DrivenReader reader = follow("app.log")) {
      assertThat(takeAll(reader, 1)).containsExactly("two");
      write("app.log", "three\n");
      assertThat(takeAll(reader, 1)).containsExactly("three");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"current.log", "latest.log"})
  void aLinkToAFileThatMatchesTooIsPassedOver(String name) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve(name), write("day-1.log", "one\n"));
    assertThat(run(reading("*.log"))).containsExactly("one");

    Files.delete(link);
    Files.createSymbolicLink(link, write("day-2.log", "two\n"));
    try (DrivenReader reader = follow("*.log")) {
      assertThat(takeAll(reader, 1)).containsExactly("two");
    }
  }

  @Test
  void aLaterAndShorterExportWithTheSameStartIsNoCopy() throws IOException {
    String start = "x".repeat(20_000);
    write("export.csv", start + "\nan old row\n");
    try (DrivenReader reader = follow("*.csv", Duration.ofMillis(50))) {
      take(reader, 2);
      write(".new", start + "\nnew\n");
      touch(".new");
      Files.delete(folder.resolve("export.csv"));
      rename(".new", "export-2.csv");
      assertThat(takeAll(reader, 2)).containsExactly(start, "new");
    }
  }

  @Test
  void anArchiveOfAFileThatHasBeenReadRepeatsNothing() throws IOException {
    write("app.log", "one\n");
    try (DrivenReader reader = follow("app.log*", Duration.ofMillis(50))) {
      take(reader, 1);
      rename("app.log", "app.log.1");
      write("app.log", "two\n");
      take(reader, 1);
      Path archive = Files.write(folder.resolve(".new"), ArchivesTest.archive("gzip", "one\n"));
      Files.delete(folder.resolve("app.log.1"));
      Files.move(archive, folder.resolve("app.log.2.gz"));
      await()
          .pollInSameThread()
          .pollInterval(OFTEN)
          .until(() -> commitAll(reader).toString().contains("app.log.2.gz"));
    }
  }

  @Test
  void aFileThatOnlyStartsAlikeIsReadWhole() throws IOException {
    write("data.csv", "id\n1\n");
    try (DrivenReader reader = follow("*.csv", Duration.ofMillis(50))) {
      take(reader, 2);
      write("data-2.csv", "id\n2\n");
      assertThat(take(reader, 2)).containsExactly("id", "2");
      write("data-copy.csv", "id\n1\n");
      assertThat(take(reader, 2)).containsExactly("id", "1");
    }
  }

  @Test
  void aFileThatWasTakenForAShorterCopyStillGivesWhatIsAddedToIt() throws IOException {
    Files.setLastModifiedTime(
        write("data.csv", "id\n1\n2\n3\n"), FileTime.from(clock.plusSeconds(3600)));
    try (DrivenReader reader = follow("*.csv")) {
      take(reader, 4);
      write("data-2.csv", "id\n");
      write("data.csv", "new\n");
      assertThat(takeAll(reader, 1)).containsExactly("new");
      append("data-2.csv", "4\n");
      assertThat(takeAll(reader, 1)).containsExactly("4");
    }
  }

  @Test
  void otherFilesAndOlderGenerationsAreNotTakenForACopy() throws IOException {
    Files.setLastModifiedTime(write("app.log.1", "head\nold\n"), FileTime.fromMillis(0));
    write("app.log", "head\n");
    try (DrivenReader reader = follow("app.log")) {
      take(reader, 1);
      write("apple.log", "head\nother\n");
      write("app.log", "new\n");
      assertThat(takeAll(reader, 1)).containsExactly("new");
    }
  }

  @Test
  void theNulsThatAWriterLeavesAfterATruncationCostNoLine() throws IOException {
    try (FileChannel writer = FileChannel.open(write("app.log", ""), WRITE)) {
      writer.write(ByteBuffer.wrap("one\ntwo\n".getBytes(UTF_8)));
      try (DrivenReader reader = follow("app.log")) {
        take(reader, 2);
        write("app.log", "");
        writer.write(ByteBuffer.wrap("three\n".getBytes(UTF_8)));
        assertThat(takeAll(reader, 1)).containsExactly("three");
      }
      writer.write(ByteBuffer.wrap("four\n".getBytes(UTF_8)));
    }
    assertThat(run(reading("app.log"))).containsExactly("four");
  }

  @Test
  void aFewNulsAreContent() throws IOException {
    write("wide.txt", "\0\0\0a\n");
    assertThat(run(reading("wide.txt"))).containsExactly("\0\0\0a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"renamed", "copied", "compressed", "relinked"})
  void theTargetOfALinkThatIsRotatedWhileStoppedIsFinished(String how) throws IOException {
    Path link = Files.createSymbolicLink(folder.resolve("c.log"), write("pod/0.log", "one\n"));
    try (DrivenReader reader = follow("c.log")) {
      take(reader, 1);
    }
    append("pod/0.log", "two\n");
    switch (how) {
      case "renamed" -> rename("pod/0.log", "pod/0.log.20260301-100000");
      case "copied" -> Files.copy(folder.resolve("pod/0.log"), folder.resolve("pod/0.log.1"));
      case "compressed" -> {
        Files.write(folder.resolve("pod/0.log.1.gz"), ArchivesTest.archive("gzip", "one\ntwo\n"));
        Files.delete(folder.resolve("pod/0.log"));
      }
      default -> {
        Files.delete(link);
        Files.createSymbolicLink(link, write("other/0.log", ""));
      }
    }
    write("c.log", "three\n");
    try (DrivenReader reader = follow("c.log")) {
      assertThat(takeAll(reader, 2)).containsExactly("two", "three");
    }
  }

  @ParameterizedTest
  @CsvSource({"app.log, true", "app.log*, true", "app.log, false", "app.log*, false"})
  void everyLineComesOnceHoweverRotationsAndLooksInterleave(String glob, boolean copies)
      throws IOException {
    Random random = new Random(5);
    List<String> written = new ArrayList<>();
    List<String> read = new ArrayList<>();
    write("app.log", "");
    try (DrivenReader reader = follow(glob)) {
      for (int generation = 0; generation < 12; generation++) {
        for (int burst = random.nextInt(3); burst >= 0; burst--) {
          read.addAll(take(reader, written.size() - read.size()));
          for (int lines = 1 + random.nextInt(40); lines > 0; lines--) {
            written.add("line " + written.size());
            append("app.log", written.getLast() + "\n");
          }
        }
        moveAway(copies, "app.log-" + generation);
      }
      read.addAll(takeAll(reader, written.size() - read.size()));
    }
    assertThat(read).containsExactlyInAnyOrderElementsOf(written);
  }

  /** As many as are expected, and then whatever else the reader has to give. */
  private static List<String> takeAll(DrivenReader reader, int expected) {
    List<String> texts = take(reader, expected);
    for (PolledBatch batch = reader.poll(); batch != null; batch = reader.poll()) {
      texts.addAll(texts(List.of(batch)));
      reader.commit(batch.lane(), batch.nextOffset());
    }
    return texts;
  }

  /** Of a reader that has no records to give. */
  private List<Checkpoint.Entry> commitAll(DrivenReader reader) {
    assertThat(takeAll(reader, 0)).isEmpty();
    return Checkpoint.load(state).entries();
  }

  private void log(String text) throws IOException {
    append("app.log", text);
    touch("app.log");
  }

  private void touch(String name) throws IOException {
    clock = clock.plusSeconds(1);
    Files.setLastModifiedTime(folder.resolve(name), FileTime.from(clock));
  }

  /** As logrotate does. */
  private void rotate(boolean copies, String ending) throws IOException {
    for (int number = 3; number > 0; number--) {
      if (Files.exists(folder.resolve("app.log." + number + ending))) {
        rename("app.log." + number + ending, "app.log." + (number + 1) + ending);
      }
    }
    moveAway(copies, "app.log.1");
    Path plain = folder.resolve("app.log.1");
    if (!ending.isEmpty()) {
      Files.write(
          folder.resolve("app.log.1" + ending),
          ArchivesTest.archive("gzip", Files.readString(plain)));
      Files.delete(plain);
    }
    touch("app.log.1" + ending);
  }

  private void moveAway(boolean copies, String name) throws IOException {
    if (copies) {
      Files.copy(folder.resolve("app.log"), folder.resolve(name));
    } else {
      rename("app.log", name);
    }
    write("app.log", "");
  }
}
