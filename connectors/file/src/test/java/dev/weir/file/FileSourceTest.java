package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenReader;
import dev.weir.testkit.SourceContract;
import dev.weir.testkit.TestContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FileSourceTest extends SourceContract {
  @TempDir Path folder;
  @TempDir Path state;

  @Override
  protected Source sourceOf(List<String> payloads) throws IOException {
    return FileSource.of(Files.write(folder.resolve("input.jsonl"), payloads));
  }

  @Override
  protected TestContext context(Path stateDirectory) {
    return new TestContext(stateDirectory).withFraming(Json.lines(Row.class).format().framing());
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private DrivenReader open(Path path) {
    return new DrivenReader(FileSource.of(path).connect(context(state)), 0);
  }

  private List<PolledBatch> deliver(Path path) {
    try (DrivenReader reader = open(path)) {
      return reader.deliverToEnd();
    }
  }

  /** A whole run that commits, with each payload as {@code line:text}. */
  private List<String> run(Path path) {
    return deliver(path).stream()
        .flatMap(batch -> batch.payloads().stream())
        .map(payload -> payload.line() + ":" + UTF_8.decode(payload.value().duplicate()))
        .toList();
  }

  private List<String> runAfresh(String glob) throws IOException {
    Files.deleteIfExists(state.resolve(Checkpoint.FILE_NAME));
    return run(folder.resolve(glob));
  }

  @Test
  void foldersAndGlobsGiveTheirVisibleFilesInNameOrder() throws IOException {
    for (String name :
        List.of("b.j", "a.j", "c.txt", ".hidden.j", "in/d.j", "in/to/e.j", "[f].x")) {
      write(name, name);
    }

    assertThat(runAfresh("")).containsExactly("1:[f].x", "1:a.j", "1:b.j", "1:c.txt");
    assertThat(runAfresh("*.j")).containsExactly("1:a.j", "1:b.j");
    assertThat(runAfresh("*/?.{j,txt}")).containsExactly("1:in/d.j");
    assertThat(runAfresh("**/*.j")).containsExactly("1:a.j", "1:b.j", "1:in/d.j", "1:in/to/e.j");
    assertThat(runAfresh("in/**")).containsExactly("1:in/d.j", "1:in/to/e.j");
    assertThat(runAfresh("[f].x")).containsExactly("1:[f].x");
  }

  @Test
  void noMatchingFileIsNotFound() {
    for (String path : List.of("", "missing.jsonl", "*.jsonl", "missing/*")) {
      assertThatThrownBy(() -> open(folder.resolve(path)))
          .hasMessageStartingWith("route.topic.not_found");
    }
    assertThatThrownBy(() -> open(folder.resolve("[a")))
        .hasMessageStartingWith("core.configuration.invalid");
  }

  @Test
  void aPipelineCannotReadItsOwnErrorRecords() throws IOException {
    Files.writeString(Files.createDirectory(state.resolve("errors")).resolve("e.jsonl"), "e\n");

    assertThatThrownBy(() -> open(state.resolve("**/*.jsonl"))).hasMessageContaining("its own");
  }

  @Test
  @Tag("at-least-once")
  void twoFilesWithTheSameLinesAreTwoFiles() throws IOException {
    Path first = write("a", "same\n");
    run(folder);
    write("b", "same\n");
    assertThat(run(folder)).containsExactly("1:same");

    Files.move(first, folder.resolve("c"));
    assertThat(run(folder)).containsExactly("1:same");
    write("a", "same\n");
    assertThat(run(folder)).containsExactly("1:same");
  }

  @Test
  void aFileThatHasGrownResumesWithTheRightLineNumbers() throws IOException {
    Path file = write("a", "\uFEFF" + "old\r\n\n".repeat(400_000) + "last");
    PolledBatch before = deliver(file).getFirst();

    Files.writeString(file, "\n\nnew\n", APPEND);
    assertThat(run(file)).containsExactly("800003:new");
    assertThat(run(file)).isEmpty();

    Files.writeString(file, "newer\n", APPEND);
    assertThat(deliver(file).getFirst().lane()).isEqualTo(before.lane());
  }

  @Test
  @Tag("at-least-once")
  void aLineThatWasHalfWrittenIsReadAgainWhole() throws IOException {
    Path file = write("a", "one\ntw");
    run(file);
    assertThat(run(file)).isEmpty();
    Files.writeString(file, "o\nthree\n", APPEND);

    assertThat(run(file)).containsExactly("2:two", "3:three");
  }

  @Test
  @Tag("at-least-once")
  void aTruncatedOrReplacedFileIsNew() throws IOException {
    PolledBatch first = deliver(write("a", "head\none\ntwo\n")).getFirst();

    assertThat(run(write("a", "head\none\n"))).containsExactly("1:head", "2:one");
    assertThat(run(write("a", "head\nsix\nten\n"))).containsExactly("1:head", "2:six", "3:ten");
    assertThat(deliver(write("a", "other\n")).getFirst().lane()).isNotEqualTo(first.lane());
  }

  @Test
  @Tag("at-least-once")
  void anUntouchedFileIsNotReadAgainButOneChangedByteIsNoticed() throws IOException {
    String half = "line\n".repeat(1_000);
    Path file = write("a", half + "a\n" + half);
    FileTime modified = Files.getLastModifiedTime(file);
    await().until(() -> !FileVersion.of(file, Instant.now()).stamp().isEmpty());
    run(file);
    assertThat(deliver(file)).isEmpty();

    Files.setLastModifiedTime(write("a", half + "b\n" + half), modified);

    assertThat(run(file)).hasSize(2_001).contains("1001:b");
  }

  @Test
  @Tag("at-least-once")
  void aFileOverwrittenBeforeTheCommitIsNew() throws IOException {
    try (DrivenReader reader = open(write("a", "old\n"))) {
      PolledBatch batch = reader.nextWithPayloads();
      write("a", "new\n");
      reader.commit(batch.lane(), batch.nextOffset());
    }

    assertThat(run(folder)).containsExactly("1:new");
  }

  @Test
  @Tag("no-silent-drop")
  void aFileTruncatedWhileItIsReadFails() throws IOException {
    try (DrivenReader reader = open(write("a", "line\n".repeat(200_000)))) {
      reader.nextWithPayloads();
      write("a", "");

      assertThatThrownBy(reader::readToEnd).hasMessageStartingWith("storage.read.failed");
    }
  }

  @Test
  void anyDamageToTheCheckpointIsReported() throws IOException {
    run(write("a", "one\n"));
    Path checkpoint = state.resolve(Checkpoint.FILE_NAME);
    byte[] sound = Files.readAllBytes(checkpoint);

    for (int i = 0; i < sound.length; i++) {
      byte[] flipped = sound.clone();
      flipped[i] ^= 0x40;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(sound, i))) {
        Files.write(checkpoint, damaged);
        assertThatThrownBy(() -> open(folder)).hasMessageStartingWith("storage.state.corrupted");
      }
    }
  }
}
