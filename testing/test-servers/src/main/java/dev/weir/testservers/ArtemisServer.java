package dev.weir.testservers;

import java.nio.file.Path;
import java.util.List;

/** A real Artemis that speaks MQTT, and syncs a message to its journal before it acknowledges. */
public final class ArtemisServer extends Server {
  private static final String VERSION = "2.57.0";
  private static final String LAUNCHER = "ArtemisLauncher";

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
    Commands.compile(home, LAUNCHER + ".java", home);
  }
}
