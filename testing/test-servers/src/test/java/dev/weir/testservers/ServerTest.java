package dev.weir.testservers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class ServerTest {
  @Test
  void freezesThawsAndLeavesNothingWhenClosed() {
    Script server = Server.launch(Script.sleeper());
    String pid = server.pid();

    server.freeze();
    await().until(() -> state(pid) == 'T');
    server.thaw();
    await().until(() -> state(pid) == 'S');
    server.close();

    assertThat(Path.of("/proc", pid)).doesNotExist();
    assertThat(server.directory()).doesNotExist();
  }

  @Test
  void aServerThatExitsFailsItsStartWithItsOutput() {
    Script server = new Script("echo no licence >&2");

    assertThatThrownBy(() -> Server.launch(server)).hasMessageContaining("no licence");
    assertThat(server.directory()).doesNotExist();
  }

  @Test
  void aSharedServerIsNotDisturbed() throws Exception {
    Script server = new SharedServer<>(() -> Server.launch(Script.sleeper())).get();

    assertThatThrownBy(server::kill).hasMessageContaining("shared");
    assertThatThrownBy(server::freeze).hasMessageContaining("shared");
    server.close();

    assertThat(state(server.pid())).isIn('R', 'S');
  }

  @Test
  void aServerEndsWhenItsJvmIsKilled() throws Exception {
    String classPath = System.getProperty("java.class.path");
    List<String> command =
        Commands.java(Commands.QUICK_START_JVM, "-cp", classPath, Owner.class.getName());
    Process owner = new ProcessBuilder(command).start();
    BufferedReader output = owner.inputReader();
    String pid = output.readLine();
    Path directory = Path.of(output.readLine());

    owner.destroyForcibly();

    await().until(() -> Files.notExists(directory));
    await()
        .ignoreExceptions()
        .until(() -> Files.notExists(Path.of("/proc", pid)) || state(pid) == 'Z');
  }

  private static char state(String pid) throws Exception {
    String stat = Files.readString(Path.of("/proc", pid, "stat"));
    return stat.charAt(stat.lastIndexOf(')') + 2);
  }

  static final class Owner {
    private Owner() {}

    static void main() throws Exception {
      Script server = Server.launch(Script.sleeper());
      System.out.println(server.pid() + "\n" + server.directory());
      System.in.readAllBytes();
    }
  }

  /** A server that is ready once it has printed its process id. */
  private static final class Script extends Server {
    private final String script;

    Script(String script) {
      this.script = script;
    }

    static Script sleeper() {
      return new Script("echo $$; exec sleep 600");
    }

    String pid() {
      return log().strip();
    }

    @Override
    List<String> command() {
      return List.of("sh", "-c", script);
    }

    @Override
    void probe() {
      if (!log().matches("\\d+\n")) {
        throw new IllegalStateException("No process id yet");
      }
    }
  }
}
