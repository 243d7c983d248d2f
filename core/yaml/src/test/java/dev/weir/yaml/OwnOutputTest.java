package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A source must not read what its own pipeline writes. */
final class OwnOutputTest extends YamlCase {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          in/a.jsonl    | path: in/a.jsonl   | rejected | sink
          in/*.jsonl    | path: in/out.jsonl | rejected | sink
          in/a_*        | path: in/a.jsonl   | rejected | sink
          in            | directory: in      | rejected | sink
          in/**         | directory: in/a/b  | rejected | sink
          in/**/*.jsonl | path: out.jsonl    | in       | errors
          in/*.csv      | path: in/out.jsonl | in       |
          in            | directory: in/out  | in/bad   |
          in/**/*.jsonl | path: in/.a.jsonl  | in/.bad  |
          """)
  void files(String read, String written, String errors, String refused) throws IOException {
    Files.createDirectory(folder.resolve("in"));

    assertRefused(
        refused,
        """
        source: { file: { path: %s } }
        sink: { file: { %s } }
        errors: { to: { file: { directory: %s } } }
        """
            .formatted(read, written, errors));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          topics: orders    | b:1, c:1 | orders     | errors
          pattern: orders.* | a:1      | orders-bad | errors
          topics: orders    | a:1      | orders-bad |
          topics: orders    | c:1      | orders     |
          """)
  void topics(String read, String brokers, String topic, String refused) {
    assertRefused(
        refused,
        """
        source: { kafka: { brokers: "a:1,b:1", group: g, %s } }
        sink: stdout
        errors: { to: { kafka: { brokers: "%s", topic: %s } } }
        """
            .formatted(read, brokers, topic));
  }

  private void assertRefused(String section, String text) {
    PipelineFile.read(write("orders.yaml", text + "format: lines"), defaults(), problems);

    if (section == null) {
      assertThat(found()).isEmpty();
    } else {
      assertThat(onlyProblem()).contains("setting: " + section, "would read");
    }
  }
}
