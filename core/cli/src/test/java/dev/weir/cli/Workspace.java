package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import dev.weir.json.Json;
import dev.weir.json.JsonSettings;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A temporary folder in which the command is run, in this process. */
final class Workspace {
  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

  final Path directory;
  final Map<String, String> environment = new HashMap<>();
  boolean isInteractive;

  record Result(int exitCode, String out, String err) {
    Result exits(int expected) {
      assertThat(exitCode).as("the exit code, after:%n%s", err).isEqualTo(expected);
      assertThat(err).doesNotContain("\tat ");
      return this;
    }

    List<Row> jsonLines() {
      return out.lines().map(Json.parser(JsonSettings.WIDEST)).toList();
    }

    Row lastJson() {
      return Json.parser(JsonSettings.WIDEST).apply(out.lines().toList().getLast());
    }
  }

  Workspace(Path directory) {
    this.directory = directory;
    environment.put("WEIR_DATA_DIR", directory.resolve("data").toString());
  }

  Result weir(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new PrintWriter(out, true, UTF_8), new PrintWriter(err, true, UTF_8), isInteractive);
    PrintStream processOut = System.out;
    PrintStream processErr = System.err;
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
      int exitCode = Weir.execute(terminal, environment, words);
      return new Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(processOut);
      System.setErr(processErr);
    }
  }

  /** Runs a main class in a process of its own, which writes to the file {@code output}. */
  Process start(String heapOption, Class<?> main, String... arguments) throws IOException {
    return process(heapOption, main, arguments).start();
  }

  /** The same, not yet started. */
  ProcessBuilder process(String heapOption, Class<?> main, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                heapOption,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    return new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(directory.resolve("output").toFile());
  }

  /** For a pipeline that has no end, which the command would run until a signal. */
  StepPipeline load(Path file) {
    return StepPipeline.load(
        file,
        Defaults.STANDARD.withVariables(environment).withDataDirectory(directory.resolve("data")));
  }

  Path write(String name, String content) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, content);
  }

  /** Copies a folder's files, less what a run by hand has left there. */
  void copy(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString();
        if (!name.contains(".db") && !name.contains("weir-data")) {
          // Old enough for any min_age.
          Files.setLastModifiedTime(write(name, Files.readString(file)), FileTime.fromMillis(0));
        }
      }
    }
  }

  /** Everything in the folder, at any depth. */
  List<String> files() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      return files.skip(1).map(file -> directory.relativize(file).toString()).toList();
    }
  }

  /** The first column of each row. */
  List<String> query(String database, String sql) throws SQLException {
    try (Connection connection =
            DriverManager.getConnection("jdbc:sqlite:" + directory.resolve(database));
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(1));
      }
      return values;
    }
  }
}
