package dev.weir.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One pipeline file in a workspace, and the commands on its error records. */
abstract class ErrorsFixture {
  static final String SINK =
      "sink: { jdbc: { url: 'jdbc:sqlite:out.db', table: t, create_table: true } }\n";

  Workspace workspace;
  Path file;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  Path input(String name, String content) throws IOException {
    return Files.setLastModifiedTime(workspace.write(name, content), FileTime.fromMillis(0));
  }

  void define(String input, String rest) throws IOException {
    file = workspace.write("orders.yaml", "source: { file: { path: " + input + " } }\n" + rest);
  }

  void run(String input, String rest) throws IOException {
    define(input, rest);
    workspace.weir("run", file).exits(0);
  }

  Workspace.Result errors(String command, Object... options) {
    return workspace.weir(
        Stream.concat(Stream.of("errors", command, file), Stream.of(options)).toArray());
  }

  List<String> ids() throws Exception {
    return workspace.query("out.db", "SELECT id FROM t ORDER BY id");
  }

  /** The file of the pipeline's first run. */
  Path errorFile() throws IOException {
    try (Stream<Path> files = Files.list(workspace.directory.resolve("data/orders/errors"))) {
      return files.filter(Files::isRegularFile).sorted().findFirst().orElseThrow();
    }
  }

  /** Takes the keys out of the stored records that the first release did not write. */
  void storeAsFirstRelease() throws IOException {
    Files.writeString(
        errorFile(), Files.readString(errorFile()).replaceAll(",\"current_types\":.*", "}"));
  }
}
