package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A workspace, and a command that serves the API while a test calls others. */
abstract class ServeFixture {
  private static final Pattern URL = Pattern.compile("https?://127.0.0.1:\\d+");
  static final String ANY_PORT = "--listen=127.0.0.1:0";

  final StringWriter log = new StringWriter();
  Workspace workspace;
  FutureTask<Integer> exitCode;
  private Thread thread;

  @BeforeEach
  void makeWorkspace(@TempDir Path directory) {
    workspace = new Workspace(directory);
  }

  @AfterEach
  void endServer() throws InterruptedException, ExecutionException {
    if (thread != null) {
      thread.interrupt();
      assertThat(exitCode.get()).as(log.toString()).isZero();
    }
  }

  /** Runs a command on a thread of its own, and points the others at it once it serves. */
  void launch(boolean isInteractive, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    Terminal terminal = new Terminal(new PrintWriter(log), new PrintWriter(log), isInteractive);
    Map<String, String> environment = Map.copyOf(workspace.environment);
    exitCode = new FutureTask<>(() -> Weir.execute(terminal, environment, words));
    thread = Thread.ofPlatform().start(exitCode);
    eventually(() -> exitCode.isDone() || URL.matcher(log.toString()).find());
    assertThat(log.toString()).containsPattern(URL);
    workspace.environment.put(
        "WEIR_URL", URL.matcher(log.toString()).results().findFirst().orElseThrow().group());
  }

  static void eventually(Callable<Boolean> condition) {
    await().atMost(Duration.ofMinutes(1)).until(condition);
  }
}
