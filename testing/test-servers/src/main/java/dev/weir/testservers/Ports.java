package dev.weir.testservers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Free ports of 127.0.0.1. */
public final class Ports {
  static final String HOST = "127.0.0.1";

  // Below the kernel's ephemeral range, where any outgoing connection could take the port of a
  // server that is starting, or is down for a while.
  private static final int FIRST = 10_000;
  private static final int LIMIT = 32_000;
  private static final int ATTEMPTS = 100;
  private static final Set<Integer> HANDED_OUT = new HashSet<>();

  private Ports() {}

  /** A port that nothing listens on, and that this method has not returned before. */
  public static synchronized int free() {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      int port = ThreadLocalRandom.current().nextInt(FIRST, LIMIT);
      if (HANDED_OUT.add(port) && canBind(port)) {
        return port;
      }
    }
    throw new IllegalStateException("No free port on " + HOST);
  }

  /** As {@link #free()}, for a server that also listens on this port plus {@code distance}. */
  static synchronized int freeWithNeighbour(int distance) {
    int port = free();
    while (!HANDED_OUT.add(port + distance) || !canBind(port + distance)) {
      port = free();
    }
    return port;
  }

  /** The probe of a server that is ready once it takes connections. */
  static void requireListening(int port) {
    try {
      new Socket(InetAddress.ofLiteral(HOST), port).close();
    } catch (IOException e) {
      throw new IllegalStateException("Nothing listens on port " + port, e);
    }
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.ofLiteral(HOST), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
