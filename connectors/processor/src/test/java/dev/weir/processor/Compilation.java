package dev.weir.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles one class of the package {@code demo} with the processor, into a folder. */
record Compilation(Path folder) {
  /** On one line, so that a test's own lines count from 1. */
  private static final String HEADER =
      "package demo; import dev.weir.api.*; import dev.weir.api.config.*; import dev.weir.api.factory.*; import dev.weir.api.sink.encoded.*;"
          + " import dev.weir.api.error.*; import dev.weir.api.format.*;"
          + " import dev.weir.api.sink.*; import dev.weir.api.source.*; import java.time.*;"
          + " import java.util.*; import org.jspecify.annotations.*; ";

  /** Each error and warning, as its line and its message. */
  List<String> diagnostics(String name, String source) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".java"), HEADER + source);
    Path classes = Files.createDirectories(classes());
    Path generated = Files.createDirectories(folder.resolve("generated"));
    String classPath = System.getProperty("java.class.path") + File.pathSeparator + classes;
    List<String> options =
        List.of(
            "-d",
            classes.toString(),
            "-s",
            generated.toString(),
            "-cp",
            classPath,
            "-Xlint:all,-processing,-path,-auxiliaryclass",
            "-Xdoclint:all,-missing");
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
      var task =
          compiler.getTask(null, files, found, options, null, files.getJavaFileObjects(file));
      task.setProcessors(List.of(new ConnectorProcessor()));
      task.call();
    }
    return found.getDiagnostics().stream()
        .map(each -> each.getLineNumber() + " " + each.getMessage(null))
        .toList();
  }

  /** Compiles without a warning, and gives a loader of the folder's classes. */
  URLClassLoader load(String name, String source) throws IOException {
    assertThat(diagnostics(name, source)).isEmpty();
    return new URLClassLoader(new URL[] {classes().toUri().toURL()}, getClass().getClassLoader());
  }

  /** What the class's static method {@code result()} returns. */
  Object resultOf(String name, String source) throws Exception {
    try (URLClassLoader loader = load(name, source)) {
      return loader.loadClass("demo." + name).getMethod("result").invoke(null);
    }
  }

  String generated(String name) throws IOException {
    return Files.readString(folder.resolve("generated/demo/" + name + ".java"));
  }

  List<String> providersOf(Class<?> service) throws IOException {
    return Files.readAllLines(classes().resolve("META-INF/services/" + service.getName()));
  }

  Path classes() {
    return folder.resolve("classes");
  }
}
