package dev.weir.replay.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.file.FileSink;
import dev.weir.file.FileSinkSettings;
import dev.weir.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class FileLogReaderTest {
  @TempDir Path folder;
  private Path file;
  private FileLogReader reader;
  private final List<String> lines = new ArrayList<>();
  private final List<Long> positions = new ArrayList<>();

  @BeforeEach
  void openReader() {
    file = folder.resolve("errors.jsonl");
    reader =
        new FileLogReader(
            new FileSink(FileSinkSettings.builder().path(file).build(), Json.linesWriter()));
  }

  @Test
  void tornLineIsReadOnceItIsComplete() throws IOException {
    Files.writeString(file, "one\ntw");
    readNew();
    assertThat(lines).containsExactly("one");

    Files.writeString(file, "o\n\nthree\n", StandardOpenOption.APPEND);
    readNew();
    assertThat(lines).containsExactly("one", "two", "three");
    assertThat(reader.describe(0, positions.getLast())).isEqualTo(file + ":4");
  }

  @Test
  void lineLongerThanTheBuffersIsScannedAndReadBack() throws IOException {
    String text = "x".repeat(600_000);
    Files.writeString(file, "{}\n{\"a\":\"" + text + "\"}\n{}\n");

    readNew();

    assertThat(lines).hasSize(3);
    assertThat(reader.read(0, positions.get(1))).isEqualTo(Row.of("a", text));
  }

  @Test
  void rewrittenFileMustBeReadFromItsStart() throws IOException {
    Files.writeString(file, "bad\n");
    readNew();
    Files.writeString(file, "repaired\n");

    assertThat(readNew()).isFalse();
    reader.rewind();
    assertThat(readNew()).isTrue();
    assertThat(lines).containsExactly("bad", "repaired");
  }

  private boolean readNew() {
    return reader.readNew(
        (_, position, line) -> {
          positions.add(position);
          lines.add(UTF_8.decode(line).toString());
        });
  }
}
