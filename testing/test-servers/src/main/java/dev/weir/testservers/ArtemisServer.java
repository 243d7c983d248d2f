package dev.weir.testservers;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A real Artemis that speaks MQTT, and syncs a message to its journal before it acknowledges. */
public final class ArtemisServer extends Server {
  private static final String VERSION = "2.57.0";
  private static final String LAUNCHER = "ArtemisLauncher";

  private final int port = Ports.free();

  private final List<String> options;

  private ArtemisServer(String... options) {
    this.options = List.of(options);
  }

  /** Starts a server of the caller's own, with these {@code name=value} options of its acceptor. */
  public static ArtemisServer start(String... options) {
    return launch(new ArtemisServer(options));
  }

  public String url() {
    return "mqtt://" + Ports.HOST + ":" + port;
  }

  @Override
  List<String> command() {
    Path home = Cache.install("artemis-" + VERSION, ArtemisServer::install);
    List<String> arguments = new ArrayList<>();
    for (String option : options) {
      arguments.add("-Dbrokerconfig.acceptorConfigurations.mqtt.extraParams." + option);
    }
    arguments.add("--sun-misc-unsafe-memory-access=allow");
    arguments.addAll(List.of("-cp", home + ":" + home + "/*", LAUNCHER, Ports.HOST + ":" + port));
    return Commands.java(Commands.QUICK_START_JVM, arguments.toArray(String[]::new));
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
