package dev.weir.testservers;

import java.util.ArrayList;
import java.util.List;

/** A main class from this JVM's class path that listens on a port, for tests that kill it. */
public final class JavaProgram extends Server {
  private final int port;
  private final List<String> arguments = new ArrayList<>();

  private JavaProgram(Class<?> main, int port, String... given) {
    this.port = port;
    // Libraries unpack native code into the temporary folder, and a killed JVM does not delete it.
    arguments.add("-Djava.io.tmpdir=" + directory());
    arguments.add("--enable-native-access=ALL-UNNAMED");
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    arguments.addAll(List.of(given));
  }

  /** Starts it, and waits until {@code port} of 127.0.0.1 takes connections. */
  public static JavaProgram start(Class<?> main, int port, String... arguments) {
    return launch(new JavaProgram(main, port, arguments));
  }

  @Override
  List<String> command() {
    return Commands.java(Commands.QUICK_START_JVM, arguments.toArray(String[]::new));
  }

  @Override
  void probe() {
    Ports.requireListening(port);
  }
}
