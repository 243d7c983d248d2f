package dev.weir.rocketmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Channels;
import java.util.List;
import java.util.function.Consumer;
import org.apache.rocketmq.remoting.exception.RemotingCommandException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/**
 * Makes a real name server and broker answer as version 4 does. That differs in not knowing the
 * flag {@code setZeroIfNotFound}, so the proxy takes the flag out of each request.
 */
final class Version4Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

  private final ServerSocket nameServer = new ServerSocket(0, 50, LOOPBACK);
  private final ServerSocket broker = new ServerSocket(0, 50, LOOPBACK);

  Version4Proxy(TestTopic topic) throws IOException {
    String realBroker;
    try (NameServerClient nameServers =
        new NameServerClient(topic.source().build(), List.of(topic.name()))) {
      realBroker = nameServers.refresh().masters().firstEntry().getValue();
    }
    Consumer<RemotingCommand> rerouting =
        reply -> {
          if (reply.getBody() != null) {
            String route = new String(reply.getBody(), UTF_8);
            reply.setBody(route.replace(realBroker, addressOf(broker)).getBytes(UTF_8));
          }
        };
    Thread.ofVirtual().start(() -> serve(nameServer, topic.server().nameServer(), rerouting));
    Thread.ofVirtual().start(() -> serve(broker, realBroker, _ -> {}));
  }

  String nameServer() {
    return addressOf(nameServer);
  }

  @Override
  public void close() throws IOException {
    nameServer.close();
    broker.close();
  }

  private static String addressOf(ServerSocket listener) {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  private static void serve(
      ServerSocket listener, String target, Consumer<RemotingCommand> onReply) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server =
            new Socket(LOOPBACK, Integer.parseInt(target.substring(target.indexOf(':') + 1)));
        Thread.ofVirtual().start(() -> pass(client, server, Version4Proxy::dropFlag));
        Thread.ofVirtual().start(() -> pass(server, client, onReply));
      }
    } catch (IOException _) {
      // The test has ended.
    }
  }

  private static void dropFlag(RemotingCommand request) {
    if (request.getExtFields() != null) {
      request.getExtFields().remove("setZeroIfNotFound");
    }
  }

  private static void pass(Socket from, Socket to, Consumer<RemotingCommand> change) {
    try (from;
        to) {
      DataInputStream in = new DataInputStream(from.getInputStream());
      while (true) {
        RemotingCommand command = RemotingCommand.decode(in.readNBytes(in.readInt()));
        change.accept(command);
        Channels.newChannel(to.getOutputStream()).write(command.encode());
      }
    } catch (IOException | RemotingCommandException _) {
      // One side has hung up.
    }
  }
}
