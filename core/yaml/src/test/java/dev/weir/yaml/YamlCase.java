package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** A folder for files, and the problems of reading them. */
abstract class YamlCase {
  @TempDir Path folder;
  final Problems problems = new Problems();
  final Map<String, String> variables = new HashMap<>();

  Path write(String name, String text) {
    try {
      return Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Node parse(String text) {
    return YamlFile.read(write("orders.yaml", text), variables::get, problems);
  }

  Defaults defaults() {
    return Defaults.STANDARD.withDataDirectory(folder.resolve("data")).withVariables(variables);
  }

  /** Each problem as its line, its setting and the end of its code. */
  List<String> found() {
    return problems.list().stream()
        .map(
            problem ->
                problem.field(ErrorField.LINE)
                    + " "
                    + problem.field(ErrorField.SETTING)
                    + " "
                    + problem.code().replace("core.configuration.", ""))
        .toList();
  }

  /** The one problem, with all that a terminal can show of it. */
  String onlyProblem() {
    List<WeirException> all = problems.list();
    assertThat(all).hasSize(1);
    return all.getFirst().render(true);
  }
}
