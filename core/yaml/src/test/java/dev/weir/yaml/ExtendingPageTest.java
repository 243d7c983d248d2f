package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.processor.ConnectorProcessor;
import java.io.File;
import java.io.IOException;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The connectors of docs/extending.md and examples/connector compile, and work as plugins. */
final class ExtendingPageTest {
  private static final Path CHECKOUT = Path.of("../..");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  /** A Weir of its own, with the connectors on its class path. */
  private static URLClassLoader withPlugins;

  @TempDir Path folder;

  @BeforeAll
  static void compile(@TempDir Path build) throws IOException {
    List<Path> sources = new ArrayList<>();
    sources.add(CHECKOUT.resolve("examples/connector/src/main/java/com/example/spool/Spool.java"));
    sources.add(Files.writeString(build.resolve("Program.java"), program()));
    for (String block : blocks("java", "package ")) {
      String name = block.replaceFirst("(?s).*?(?:record|class) ([A-Z]\\w+).*", "$1");
      sources.add(Files.writeString(build.resolve(name + ".java"), block));
    }
    Path classes = Files.createDirectory(build.resolve("classes"));
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StringWriter errors = new StringWriter();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
      List<String> options = List.of("-d", classes.toString(), "-cp", CLASS_PATH);
      var task =
          compiler.getTask(
              errors, files, null, options, null, files.getJavaFileObjectsFromPaths(sources));
      task.setProcessors(List.of(new ConnectorProcessor()));
      assertThat(task.call()).as(errors::toString).isTrue();
    }
    List<URL> urls = new ArrayList<>();
    for (String entry : (classes + File.pathSeparator + CLASS_PATH).split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    withPlugins =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  @AfterAll
  static void close() throws IOException {
    withPlugins.close();
  }

  @Test
  void theSourceAndTheSinkOfBytesRunFromAFileAndResume() throws Exception {
    Path file = Files.writeString(folder.resolve("copy.yaml"), blocks("yml", "source:").getFirst());
    addMessages(0, 3);
    call("runFile", file);

    assertThat(contentsOf("out")).containsExactlyInAnyOrder("n\n0\n1\n", "n\n2\n");

    addMessages(3, 4);
    call("runFile", file);

    assertThat(contentsOf("out")).containsExactlyInAnyOrder("n\n0\n1\n", "n\n2\n", "n\n3\n");
  }

  @Test
  void theyRunFromJavaWithTheDefaultFormat() throws Exception {
    addMessages(0, 3);

    call("runJava", folder);

    assertThat(contentsOf("out"))
        .containsExactlyInAnyOrder("{\"n\":0}\n{\"n\":1}\n", "{\"n\":2}\n");
  }

  @Test
  void theExampleRunsAndRejectsItsLongRow() throws Exception {
    for (String name : List.of("pipeline.yaml", "notes.csv")) {
      Files.copy(CHECKOUT.resolve("examples/connector").resolve(name), folder.resolve(name));
    }
    Files.createDirectory(folder.resolve("spool"));

    call("runFile", folder.resolve("pipeline.yaml"));

    assertThat(String.join("", contentsOf("spool")).lines())
        .containsExactlyInAnyOrder(
            "{\"id\":\"1\",\"note\":\"Ring twice\"}",
            "{\"id\":\"2\",\"note\":\"Leave it at the door\"}");
    assertThat(contentsOf("data/notes/errors"))
        .singleElement()
        .asString()
        .contains("longer than max_row_size");
  }

  @Test
  void theExampleHasMessagesForMistakes() throws Exception {
    String text =
        """
        source: { file: { path: notes.csv } }
        sinks:
          a: { spool: { directry: out } }
          b: { spool: { max_row_size: big } }
          c: { spool: { directory: out, max_row_size: 0, bacth: {} } }
        """;

    assertThat(call("problemsOf", Files.writeString(folder.resolve("bad.yaml"), text)))
        .contains(
            "Did you mean directory?",
            "must be a whole number of bytes",
            "Add directory. The folder that gets the files.",
            "sinks.c.spool.max_row_size",
            "must be positive",
            "Did you mean batch?");
  }

  @Test
  void theExampleIsInTheSchema() throws Exception {
    assertThat(call("schema").replaceAll("\\s+", " "))
        .containsSubsequence(
            "\"sink.spool\" : {",
            "\"default\" : 1048576, \"description\" : \"A row whose JSON is longer is rejected.\"",
            "\"batch\" : {",
            "\"required\" : [ \"directory\" ]",
            "\"sink.stdout\" : {");
  }

  @Test
  void theCodeIsInTheCatalog() throws Exception {
    assertThat(call("cause", "record.period.closed"))
        .isEqualTo("The month has been closed for bookings.");
  }

  private static String program() throws IOException {
    return """
    package com.example;

    import dev.weir.*;
    import dev.weir.api.error.ErrorCatalog;
    import dev.weir.api.sink.Batching;
    import dev.weir.api.type.Row;
    import dev.weir.json.Json;
    import dev.weir.yaml.*;
    import java.nio.file.Path;
    import java.time.Duration;

    public class Program {
      public static Object runJava(Path folder) {
        Path in = folder.resolve("in");
        Path out = folder.resolve("out");
        return %s.dataDirectory(folder.resolve("data")).run();
      }

      public static Object runFile(Path file) {
        Defaults defaults = Defaults.STANDARD.withDataDirectory(file.resolveSibling("data"));
        return YamlPipeline.load(file, Row.class, defaults).run();
      }

      public static Object problemsOf(Path file) {
        Problems problems = new Problems();
        PipelineFile.read(file, Defaults.STANDARD, problems);
        return problems.list().stream().map(problem -> problem.render(true)).toList();
      }

      public static Object schema() {
        return PipelineSchema.json(java.util.Map.of());
      }

      public static Object cause(String code) {
        return ErrorCatalog.load(Program.class.getClassLoader()).get(code).cause();
      }
    }
    """
        .formatted(blocks("java", "Pipeline.named").getFirst());
  }

  private static List<String> blocks(String language, String start) throws IOException {
    return Pattern.compile("(?s)```" + language + "\n(" + Pattern.quote(start) + ".*?)```")
        .matcher(Files.readString(CHECKOUT.resolve("docs/extending.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static String call(String name, Object... arguments) throws Exception {
    return Arrays.stream(withPlugins.loadClass("com.example.Program").getMethods())
        .filter(method -> method.getName().equals(name))
        .findFirst()
        .orElseThrow()
        .invoke(null, arguments)
        .toString();
  }

  private void addMessages(int from, int to) throws IOException {
    Path in = Files.createDirectories(folder.resolve("in"));
    for (int n = from; n < to; n++) {
      Files.writeString(in.resolve(n + ".json"), "{\"n\":" + n + "}");
    }
  }

  private List<String> contentsOf(String directory) throws IOException {
    List<String> contents = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve(directory))) {
      for (Path file : files.toList()) {
        contents.add(Files.readString(file));
      }
    }
    return contents;
  }
}
