package dev.weir.testservers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Runs the programs that install and prepare servers. */
final class Commands {
  /** JVM options that favour a quick start over throughput. */
  static final List<String> QUICK_START_JVM =
      List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

  private Commands() {}

  /** Runs a command to its end, and throws with its output unless it succeeds. */
  static void run(Path directory, String... command) {
    run(directory, List.of(command));
  }

  static void run(Path directory, List<String> command) {
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    Process process = unchecked(builder::start);
    String output = new String(unchecked(process.getInputStream()::readAllBytes), UTF_8);
    if (unchecked(process::waitFor) != 0) {
      throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
    }
  }

  /** A command line for the JDK that runs this code. */
  static List<String> java(List<String> jvmOptions, String... arguments) {
    List<String> command = new ArrayList<>(List.of(jdkTool("java"), "-XX:-UsePerfData"));
    command.addAll(jvmOptions);
    command.addAll(List.of(arguments));
    return command;
  }

  /** Compiles a source file that lies beside this class into a folder, against a folder of jars. */
  static void compile(Path folder, String file, Path jars) {
    unchecked(
        () -> {
          try (InputStream source = Commands.class.getResourceAsStream(file)) {
            return Files.copy(requireNonNull(source), folder.resolve(file));
          }
        });
    run(folder, jdkTool("javac"), "-proc:none", "-cp", jars + "/*", file);
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Wraps checked exceptions, which a test could only rethrow. */
  static <T> T unchecked(Callable<T> action) {
    try {
      return action.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
