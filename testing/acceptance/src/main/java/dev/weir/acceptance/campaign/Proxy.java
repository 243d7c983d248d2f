package dev.weir.acceptance.campaign;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.weir.acceptance.Order;
import dev.weir.acceptance.ProbeClient;
import dev.weir.testservers.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Passes TCP on to a port of this machine, and cuts all its connections as an order goes by. */
final class Proxy implements AutoCloseable {
  private static final InetAddress HOST = InetAddress.ofLiteral(ProbeClient.HOST);
  private static final int NO_CUT = -1;

  private final int serverPort;
  private final ServerSocket listener = new ServerSocket(Ports.free(), 0, HOST);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();

  enum Cut {
    /** The server gets the start of a request that holds orders. */
    IN_REQUEST("Connection cut in a request"),
    /** The server gets all of such a request, and answers in vain. */
    BEFORE_REPLY("Connection cut with the reply lost"),
    /** The client gets the start of a reply that holds orders. */
    IN_REPLY("Connection cut in a reply");

    final String description;

    Cut(String description) {
      this.description = description;
    }
  }

  private record Trap(Cut cut, int sparedReplies) {}

  Proxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    Thread.startVirtualThread(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  int serverPort() {
    return serverPort;
  }

  String address() {
    return ProbeClient.HOST + ":" + port();
  }

  /**
   * Cuts once, at the next chance.
   *
   * @param sparedReplies how many replies pass between the orders and the reply that is lost
   */
  void arm(Cut cut, int sparedReplies) {
    trap.set(new Trap(cut, sparedReplies));
  }

  boolean hasCut() {
    return trap.get() == null;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutAll();
  }

  private void accept() {
    while (!listener.isClosed()) {
      try {
        Socket client = listener.accept();
        Thread.startVirtualThread(() -> serve(client));
      } catch (IOException _) {
        // Closed.
      }
    }
  }

  private void serve(Socket client) {
    try (client;
        Socket server = new Socket(HOST, serverPort)) {
      Link link = new Link();
      Thread.startVirtualThread(() -> pump(server, client, link, false));
      pump(client, server, link, true);
    } catch (IOException _) {
      // The server is down, which the client learns from the close.
    }
  }

  private void pump(Socket from, Socket to, Link link, boolean isRequest) {
    sockets.add(from);
    byte[] chunk = new byte[64 << 10];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(chunk)) > 0; ) {
        int cutAt = link.cutAt(chunk, length, isRequest);
        to.getOutputStream().write(chunk, 0, cutAt == NO_CUT ? length : cutAt);
        if (cutAt != NO_CUT) {
          cutAll();
        }
      }
    } catch (IOException _) {
      // One side has gone, and now so has the other.
    } finally {
      sockets.remove(from);
    }
  }

  private void cutAll() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** What one connection has carried since the trap was set. */
  private final class Link {
    private boolean hasSentOrders;
    private int replies;

    /** Returns how many of these bytes pass before the cut, or {@link #NO_CUT}. */
    synchronized int cutAt(byte[] chunk, int length, boolean isRequest) {
      Trap set = trap.get();
      if (set == null) {
        return NO_CUT;
      }
      int mark = new String(chunk, 0, length, ISO_8859_1).indexOf(Order.MARK);
      hasSentOrders |= isRequest && mark != NO_CUT;
      int at =
          switch (set.cut()) {
            case IN_REQUEST -> isRequest ? mark : NO_CUT;
            case IN_REPLY -> isRequest ? NO_CUT : mark;
            case BEFORE_REPLY ->
                !isRequest && hasSentOrders && replies++ >= set.sparedReplies() ? 0 : NO_CUT;
          };
      return at != NO_CUT && trap.compareAndSet(set, null) ? at : NO_CUT;
    }
  }
}
