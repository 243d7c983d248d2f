package dev.weir.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.sink.BlockBuilder;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.Write;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.json.Json;
import dev.weir.testkit.TestContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FileSinkTest {
  /** The size of the line of one digit. */
  private static final int LINE = 8;

  @TempDir Path folder;
  private FileSink sink;
  private SinkConnection<EncodedBlock> writer;

  private Path directory() {
    return folder.resolve("made/for/it");
  }

  private void startRun(UnaryOperator<FileSinkSettings.Builder> settings) {
    endRun();
    var builder = FileSinkSettings.builder().directory(directory()).prefix("out");
    sink = new FileSink(settings.apply(builder).build(), Json.linesWriter());
    writer = connect(folder);
  }

  @SuppressWarnings("unchecked")
  private SinkConnection<EncodedBlock> connect(Path state) {
    return (SinkConnection<EncodedBlock>) sink.connect(new TestContext(state));
  }

  @AfterEach
  void endRun() {
    if (writer != null) {
      writer.close();
    }
  }

  private void write(long... digits) {
    BlockBuilder<EncodedBlock> builder = writer.describe().newBuilder(Type.Struct.OPEN);
    for (long digit : digits) {
      ((Write.OfObject) builder.writer()).write(Row.of("n", digit));
      builder.endRow();
    }
    writer.shards().getFirst().getFirst().write(builder.seal(), "token");
  }

  /** For each file, the digits in it. */
  private List<String> stored() {
    return sink.files().stream().map(FileSinkTest::digitsIn).toList();
  }

  private static String digitsIn(Path file) {
    try (Stream<String> lines = FileSink.wholeLines(file)) {
      return String.join("", lines.map(line -> line.replaceAll("\\{\"n\":(\\d)}", "$1")).toList());
    }
  }

  @Test
  void nothingIsMadeUntilThereIsSomethingToWrite() {
    startRun(settings -> settings);
    endRun();

    assertThat(folder).isEmptyDirectory();
    assertThat(sink.files()).isEmpty();
  }

  @Test
  void filesRollBySizeAndNoBlockIsSplit() {
    startRun(settings -> settings.maxFileSize(3 * LINE));
    write(1, 2);
    write(3);
    write(4, 5);
    write(6, 7, 8, 9);
    write(0);

    assertThat(stored()).containsExactly("123", "45", "6789", "0");
  }

  @Test
  void aLaterRunSortsLastEvenIfTheClockWentBack() throws IOException {
    Files.createDirectories(directory());
    Files.writeString(directory().resolve("out-29991231T235959999Z.jsonl"), "1\n");
    Files.writeString(directory().resolve("out-other-20260101T000000000Z.jsonl"), "foreign\n");
    for (int run = 2; run <= 3; run++) {
      startRun(settings -> settings);
      write(run);
    }

    assertThat(stored()).containsExactly("1", "2", "3");
  }

  @Test
  @Tag("safe-output")
  void filesAndNewFoldersAreForTheirOwnerAlone() throws IOException {
    startRun(settings -> settings);
    write(1);

    assertThat(Files.getPosixFilePermissions(sink.files().getFirst()))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(Files.getPosixFilePermissions(folder.resolve("made")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  @Tag("outage-is-not-bad-data")
  void theTotalCountsEarlierRunsAndNothingIsDeletedForRoom() throws IOException {
    startRun(settings -> settings);
    write(1, 2);
    startRun(settings -> settings.maxTotalSize(3 * LINE));
    write(3);

    assertThatThrownBy(() -> write(4)).hasMessageStartingWith("storage.capacity.exhausted");
    assertThat(stored()).containsExactly("12", "3");

    Files.delete(sink.files().getFirst());
    write(4);
    assertThat(stored()).containsExactly("34");
  }

  @Test
  void aLineTornInsideACharacterIsLeftOut() throws IOException {
    startRun(settings -> settings);
    write(1, 2);
    Files.write(sink.files().getFirst(), new byte[] {'{', '"', -30}, StandardOpenOption.APPEND);
    startRun(settings -> settings);
    write(3);

    assertThat(stored()).containsExactly("12", "3");
  }

  @Test
  @Tag("at-least-once")
  void aFileIsLeftBehindAfterAFailedWrite() {
    startRun(settings -> settings);
    write(1);

    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> write(2)).hasMessageStartingWith("storage.write.failed");
    assertThat(Thread.interrupted()).isTrue();
    write(2);

    assertThat(stored()).containsExactly("1", "2");
  }

  @Test
  void failureInTheDataDirectoryIsNotBlamedOnTheSinksDisk() throws IOException {
    Path state = Files.createFile(folder.resolve("no-folder"));
    startRun(settings -> settings);
    writer = connect(state);

    assertThatThrownBy(() -> write(1)).hasMessageContaining(state.toString());
    assertThat(sink.files()).isEmpty();
  }

  @Test
  @Tag("at-least-once")
  void nothingIsWrittenToAFileThatWasDeleted() throws IOException {
    startRun(settings -> settings);
    write(1);
    Files.delete(sink.files().getFirst());
    write(2);

    assertThat(stored()).containsExactly("2");
  }

  @Test
  void aFileInTheFoldersPlaceIsNamed() throws IOException {
    Files.createDirectories(directory().getParent());
    Files.createFile(directory());
    startRun(settings -> settings);

    assertThatThrownBy(() -> write(1))
        .hasMessageContainingAll("storage.write.failed", "where a folder should be");
  }

  @Test
  void aPrefixCannotLeaveTheFolder() {
    assertThatThrownBy(() -> startRun(settings -> settings.prefix("../out")))
        .hasMessageContainingAll("core.configuration.invalid", "prefix");
  }
}
