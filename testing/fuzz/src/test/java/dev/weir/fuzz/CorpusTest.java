package dev.weir.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replays the seeds and the findings. A file's name says whether its input is to be refused. */
final class CorpusTest {
  private static final Path CORPUS = Path.of("src/test/resources/corpus");

  @ParameterizedTest
  @EnumSource
  void eachInputGivesAValueOrTheRightRefusal(Target target) throws IOException {
    List<Path> files;
    try (Stream<Path> listed = Files.list(CORPUS.resolve(target.folder()))) {
      files = listed.sorted().toList();
    }
    assertThat(files).isNotEmpty();
    for (Path file : files) {
      List<WeirException> refusals = new ArrayList<>();
      assertThatCode(() -> refusals.addAll(target.run(Files.readAllBytes(file))))
          .as("%s", file)
          .doesNotThrowAnyException();
      assertThat(!refusals.isEmpty())
          .as("%s met %s", file, refusals)
          .isEqualTo(file.getFileName().toString().startsWith("refused-"));
    }
  }

  @Test
  void anUncodedFailureOrOneOfAnotherKindIsAFinding() {
    for (RuntimeException thrown :
        List.of(
            new IllegalStateException(),
            Errors.INTERNAL_FAILURE.because("a bug"),
            Errors.CONFIGURATION_INVALID.because("not the record's fault"))) {
      Oracle.Action<Object> failing =
          () -> {
            throw thrown;
          };
      assertThatThrownBy(() -> new Oracle().attempt(failing, Oracle.RECORD)).isSameAs(thrown);
    }
  }
}
