package dev.weir.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Samples that a released Weir has written. They are never made anew. */
final class StoredFormatsTest {
  private static final Path SAMPLES = Path.of("src/test/resources/dev/weir/file");

  @TempDir Path state;

  /** Of a file with the lines {@code one} and {@code two}. */
  @Test
  void checkpointOfVersionTwoOpensWhole() throws IOException {
    Files.copy(SAMPLES.resolve("version-2.checkpoint"), state.resolve("files.checkpoint"));

    String node = "(dev=fe00,ino=10021103)";
    assertThat(Checkpoint.load(state).entries())
        .extracting(Checkpoint.Entry::path, Checkpoint.Entry::progress)
        .containsExactly(
            tuple(
                Path.of("/tmp/incoming/lines.txt"),
                new FileProgress(
                    "389jayadj35l",
                    4,
                    3,
                    8,
                    4239168420L,
                    node + " 2027-01-02T09:12:12.230769199Z",
                    new FileVersion.Inode(node, 1798881132222769199L))));
  }

  /** Of a link to a file with the same lines. */
  @Test
  void checkpointOfVersionThreeOpensWhole() throws IOException {
    Files.copy(SAMPLES.resolve("version-3.checkpoint"), state.resolve("files.checkpoint"));

    Checkpoint.Entry entry = Checkpoint.load(state).entries().getFirst();

    assertThat(entry.path()).isEqualTo(Path.of("/tmp/incoming-logs/c.log"));
    assertThat(entry.realPath()).isEqualTo(Path.of("/tmp/incoming-logs/pod/0.log"));
    assertThat(entry.modified()).isEqualTo("2026-03-01T10:00:00.5Z");
    assertThat(entry.progress())
        .extracting("offset", "deliveredLength", "checkedBytes", "checksum")
        .containsExactly(4L, 3, 8L, 4239168420L);
  }

  @Test
  void noteOfAnAppendIsFoundByItsNameAndOpensWhole() throws IOException {
    Files.copy(
        SAMPLES.resolve("version-1.appending"),
        state.resolve("4444388b-44b7-3979-a3ea-78d874ca782a.appending"));
    Path output = Path.of("/tmp/incoming/out.json");
    FileSeries series = FileSeries.of(FileSinkSettings.builder().path(output).build(), "json");

    assertThat(new AppendJournal(state, series).read())
        .extracting("file", "head", "start", "end", "closing")
        .containsExactly(output, "[{\"n\":1}".getBytes(UTF_8), 8L, 17L, "]".getBytes(UTF_8));
  }
}
