package dev.weir.testservers;

import static dev.weir.testservers.Commands.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Artemis that speaks MQTT, and syncs a message to its journal before it acknowledges. */
public final class ArtemisServer extends Server {
  private static final String VERSION = "2.57.0";
  private static final String LAUNCHER = "ArtemisLauncher";
  private static final String LAUNCHER_SOURCE =
      """
      import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
      import org.apache.activemq.artemis.core.server.JournalType;
      import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;

      public final class ArtemisLauncher {
        public static void main(String[] arguments) throws Exception {
          var configuration = new ConfigurationImpl()
              .addAcceptorConfiguration("mqtt", "tcp://" + arguments[0] + "?protocols=MQTT&useEpoll=false")
              .setSecurityEnabled(false)
              .setJMXManagementEnabled(false)
              .setJournalType(JournalType.NIO)
              .setJournalFileSize(2 << 20)
              .setMaxDiskUsage(-1);
          new EmbeddedActiveMQ().setConfiguration(configuration).start();
          Thread.currentThread().join();
        }
      }
      """;

  private final int port = Ports.free();

  private ArtemisServer() {}

  /** Starts a server of the caller's own. */
  public static ArtemisServer start() {
    return launch(new ArtemisServer());
  }

  public String url() {
    return "mqtt://" + Ports.HOST + ":" + port;
  }

  @Override
  List<String> command() {
    Path home = Cache.install("artemis-" + VERSION, ArtemisServer::install);
    return Commands.java(
        Commands.QUICK_START_JVM,
        "--sun-misc-unsafe-memory-access=allow",
        "-cp",
        home + ":" + home + "/*",
        LAUNCHER,
        Ports.HOST + ":" + port);
  }

  @Override
  void probe() {
    Ports.requireListening(port);
  }

  private static void install(Path home) {
    Maven.copyWithDependencies(
        home,
        "org.apache.artemis:artemis-server:" + VERSION,
        "org.apache.artemis:artemis-mqtt-protocol:" + VERSION);
    unchecked(() -> Files.writeString(home.resolve(LAUNCHER + ".java"), LAUNCHER_SOURCE));
    Commands.run(home, Commands.jdkTool("javac"), "-proc:none", "-cp", "*", LAUNCHER + ".java");
  }
}
