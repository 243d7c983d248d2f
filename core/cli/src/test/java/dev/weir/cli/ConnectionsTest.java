package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.testservers.Ports;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class ConnectionsTest {
  private static final int LIMIT = 1_024;

  @Test
  void connectionPastTheLimitIsClosedAndTheProbesComeBack(@TempDir Path directory)
      throws Exception {
    Workspace workspace = new Workspace(directory);
    workspace.write("p.yaml", "{ source: stdin, format: json, sink: stdout }");
    int port = Ports.free();
    Process weir =
        workspace.start("-Xmx128m", Weir.class, "run", "p.yaml", "--listen", "127.0.0.1:" + port);
    List<Socket> idle = new ArrayList<>();
    try {
      awaitAnswer(port);
      while (idle.size() < LIMIT) {
        idle.add(new Socket(InetAddress.ofLiteral("127.0.0.1"), port));
      }

      assertThat(answers(port)).isFalse();

      idle.removeFirst().close();
      awaitAnswer(port);
    } finally {
      idle.forEach(Disk::release);
      weir.destroyForcibly();
    }
  }

  private static void awaitAnswer(int port) {
    await().atMost(Duration.ofMinutes(2)).until(() -> answers(port));
  }

  private static boolean answers(int port) {
    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
      socket.getOutputStream().write("GET /healthz HTTP/1.0\r\n\r\n".getBytes(UTF_8));
      return socket.getInputStream().readAllBytes().length > 0;
    } catch (IOException _) {
      return false;
    }
  }
}
