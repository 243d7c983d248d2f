package dev.weir.file;

import static dev.weir.file.Brackets.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.factory.FactoryContext;
import dev.weir.api.format.RowFormat;
import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.testkit.DrivenSink;
import dev.weir.testkit.TestContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The file sink with a {@code path}, in a format that has a closing. */
final class NamedFileTest {
  @TempDir Path folder;
  @TempDir Path state;

  private Path file() {
    return folder.resolve("out.list");
  }

  private FileSinkSettings.Builder settings() {
    return FileSinkSettings.builder().path(file());
  }

  private DrivenSink<Row> open(FileSinkSettings.Builder settings) {
    return new DrivenSink<>(new FileSink(settings.build(), new Brackets()), Row.class, state);
  }

  private void run(FileSinkSettings.Builder settings, String... batches) {
    try (DrivenSink<Row> sink = open(settings)) {
      Stream.of(batches).forEach(value -> sink.deliver(rows(value)));
    }
  }

  /** The contents of all files, in the order of their names. */
  private List<String> stored() throws IOException {
    List<String> contents = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.sorted().toList()) {
        contents.add(Files.readString(file));
      }
    }
    return contents;
  }

  /** Leaves what a run does that dies while it makes {@code after} of {@code before}. */
  private void crash(String before, String after, String left) throws IOException {
    Files.writeString(file(), left);
    long start = Math.max(0, before.length() - 1);
    byte[] head = after.substring(0, 4).getBytes(UTF_8);
    new AppendJournal(state, FileSeries.of(settings().build(), "list"))
        .begin(new AppendJournal.Entry(file(), head, start, after.length(), new byte[] {']'}));
  }

  @Test
  void theNamedFileIsWholeAfterEveryBatch() {
    try (DrivenSink<Row> sink = open(settings())) {
      sink.deliver(rows("1", "2"));
      assertThat(file()).hasContent("[(1,2)]");
      assertThatThrownBy(() -> sink.add(Row.of("n", "bad"))).hasMessageContaining("it is bad");
      sink.deliver(rows("3"));
      assertThat(file()).hasContent("[(1,2),(3)]");
    }
    assertThat(state).isEmptyDirectory();
  }

  @Test
  void rollsAndLaterRunsSortAfterTheNamedFile() throws IOException {
    run(settings().maxFileSize("[(1),(2)]".length()), "1", "2", "3");
    run(settings());
    run(settings().maxFileAge(Duration.ofNanos(1)), "4", "5");

    assertThat(stored()).containsExactly("[(1),(2)]", "[(3)]", "[(4)]", "[(5)]");
    FileSink sink = new FileSink(settings().build(), new Brackets());
    assertThat(sink.files()).hasSize(4).startsWith(file()).isSorted();
    assertThat(sink.description()).isEqualTo("file:" + file() + ", then out_*.list");
  }

  @Test
  void aFileThatSomeoneElseMadeOrChangedIsLeftAlone() throws IOException {
    try (DrivenSink<Row> sink = open(settings())) {
      sink.deliver(rows("1"));
      Files.writeString(file(), "theirs");
      sink.deliver(rows("2"));
    }
    run(settings(), "3");

    assertThat(stored()).containsExactly("theirs", "[(2)]", "[(3)]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"[(1)", "[(1)]", "[(1),", "[(1),(2", "[(1),(23)"})
  @Tag("exact-values")
  void theNextRunTakesBackATornBatch(String left) throws IOException {
    crash("[(1)]", "[(1),(23)]", left);
    run(settings(), "23");

    assertThat(stored()).containsExactly("[(1)]", "[(23)]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[(", "[(12)"})
  void aFileWhoseFirstBatchWasTornGivesUpItsName(String left) throws IOException {
    crash("", "[(12)]", left);
    run(settings(), "12");

    assertThat(file()).hasContent("[(12)]");
    assertThat(stored()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[(1),(23)]", "[(1),(23),(4)]", "another", "[("})
  @Tag("at-least-once")
  void whatIsCompleteOrIsAnotherFileIsNotTakenBack(String left) throws IOException {
    crash("[(1)]", "[(1),(23)]", left);
    run(settings());

    assertThat(stored()).containsExactly(left);
  }

  @Test
  void aCheckChangesNothing() throws IOException {
    crash("[(1)]", "[(1),(23)]", "[(1),(2");
    new FileSink(settings().build(), new Brackets())
        .connect(new TestContext(state).asCheck())
        .close();

    assertThat(stored()).containsExactly("[(1),(2");
  }

  @Test
  void theExtensionChoosesTheFormatUnlessOneIsGiven() throws IOException {
    var named = FileSinkSettings.builder().path(folder.resolve("a.LIST"));
    var given = FileSinkSettings.builder().path(folder.resolve("b.list"));
    for (var settings : List.of(named, given.format(Json.linesWriter()))) {
      var created = new FileSinkFactory().create(settings.build(), new Formats(folder));
      try (DrivenSink<Row> sink = new DrivenSink<>(created, Row.class, state)) {
        sink.deliver(rows(1L));
      }
    }
    assertThat(stored()).containsExactly("[(1)]", "{\"n\":1}\n");
  }

  @Test
  void settingsThatCannotBeMeantAreRefused() {
    assertThatThrownBy(() -> open(settings().directory(folder))).hasMessageContaining("either");
    assertThatThrownBy(() -> open(settings().prefix("a"))).hasMessageContaining("prefix");
    assertThatThrownBy(() -> open(settings().path(folder))).hasMessageContaining("is a folder");
    assertThatThrownBy(() -> open(settings().path(folder.resolve("out.csv.gz"))))
        .hasMessageContaining("does not compress");
  }

  private record Formats(Path directory) implements FactoryContext {
    @Override
    public RowFormat writerFor(String fileExtension) {
      return fileExtension.equals("list") ? new Brackets() : Json.linesWriter();
    }
  }
}
