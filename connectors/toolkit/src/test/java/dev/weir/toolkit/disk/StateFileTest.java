package dev.weir.toolkit.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class StateFileTest {
  @TempDir Path folder;

  private StateFile file() {
    return new StateFile(folder.resolve("count"), "count 1", 1);
  }

  private Integer read() {
    return file().read(lines -> Integer.valueOf(lines.getFirst()));
  }

  @Test
  void readsNullUntilItIsWritten() throws IOException {
    assertThat(read()).isNull();

    file().write(List.of("7", "é"));

    assertThat(read()).isEqualTo(7);
    assertThat(Files.readString(file().path())).isEqualTo("count 1\n7\né\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "count 1\n", "count 2\n7\n", "count 1\nseven\n", "count 1\n7\nÿ\n"})
  void damageIsReportedWithTheFile(String contents) throws IOException {
    Files.writeString(file().path(), contents, ISO_8859_1);

    assertThatThrownBy(this::read)
        .hasMessageContainingAll("storage.state.corrupted", file().path().toString());
  }
}
