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

/**
 * A TCP proxy to a local port. On demand, it closes all its connections while one of them carries
 * an order.
 */
final class Proxy implements AutoCloseable {
  private static final InetAddress HOST = InetAddress.ofLiteral(ProbeClient.HOST);
  private static final int NO_CUT = -1;

  private final int serverPort;
  private final ServerSocket listener = new ServerSocket(Ports.free(), 0, HOST);
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable ScheduledCut> scheduledCut = new AtomicReference<>();

  enum Cut {
    /** The server gets the start of a request that holds orders. */
    IN_REQUEST("Connection cut in a request"),
    /** The server gets the whole request, and the client does not get the reply. */
    BEFORE_REPLY("Connection cut with the reply lost"),
    /** The client gets the start of a reply that holds orders. */
    IN_REPLY("Connection cut in a reply");

    final String description;

    Cut(String description) {
      this.description = description;
    }
  }

  private record ScheduledCut(Cut cut, int repliesToPass) {}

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
   * Schedules one cut, for the next request or reply that holds an order.
   *
   * @param repliesToPass how many replies pass between the orders and the reply that is lost
   */
  void scheduleCut(Cut cut, int repliesToPass) {
    scheduledCut.set(new ScheduledCut(cut, repliesToPass));
  }

  boolean hasCut() {
    return scheduledCut.get() == null;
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
      ConnectionState state = new ConnectionState();
      Thread.startVirtualThread(() -> pump(server, client, state, false));
      pump(client, server, state, true);
    } catch (IOException _) {
      // The server is down, which the client learns from the close.
    }
  }

  private void pump(Socket from, Socket to, ConnectionState state, boolean isRequest) {
    sockets.add(from);
    byte[] chunk = new byte[64 << 10];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      for (int length; (length = from.getInputStream().read(chunk)) > 0; ) {
        int cutAt = state.cutAt(chunk, length, isRequest);
        to.getOutputStream().write(chunk, 0, cutAt == NO_CUT ? length : cutAt);
        if (cutAt != NO_CUT) {
          cutAll();
        }
      }
    } catch (IOException _) {
      // One side has closed its connection, which closes the other too.
    } finally {
      sockets.remove(from);
    }
  }

  private void cutAll() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  /** What one connection has carried since a cut was scheduled. */
  private final class ConnectionState {
    private boolean hasSentOrders;
    private int replies;

    /** Returns how many of these bytes pass before the cut, or {@link #NO_CUT}. */
    synchronized int cutAt(byte[] chunk, int length, boolean isRequest) {
      ScheduledCut set = scheduledCut.get();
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
                !isRequest && hasSentOrders && replies++ >= set.repliesToPass() ? 0 : NO_CUT;
          };
      return at != NO_CUT && scheduledCut.compareAndSet(set, null) ? at : NO_CUT;
    }
  }
}
