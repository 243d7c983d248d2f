package dev.weir.grpc;

import dev.weir.api.error.WeirException;
import dev.weir.api.net.ServerTls;
import dev.weir.api.source.LaneListener;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.api.source.SourceReader;
import dev.weir.toolkit.net.BearerToken;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.toolkit.request.RequestLimits;
import dev.weir.toolkit.request.RequestQueue;
import dev.weir.toolkit.source.NothingToRead;
import io.grpc.InsecureServerCredentials;
import io.grpc.Server;
import io.grpc.ServerCredentials;
import io.grpc.TlsServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** The server of one run. It stays up through outages, so that senders are told of them. */
final class Listener implements SourceConnection {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long LAST_REPLIES_MILLIS = 1_000;

  private final RequestQueue queue;
  private final Server server;

  private Listener(RequestQueue queue, Server server) {
    this.queue = queue;
    this.server = server;
  }

  /** A run that only looks checks the settings, but takes no port and no sender's records. */
  static SourceConnection open(WeirSourceSettings settings, SourceContext context) {
    BearerToken secret = new BearerToken(settings.secret(), "secret");
    ServerCredentials credentials = credentials(settings.tls());
    if (context.isPreview()) {
      return (_, _) -> new NothingToRead();
    }
    ListenAddress address = ListenAddress.parse(settings.listen(), "listen");
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(
                new InetSocketAddress(address.host(), address.port()), credentials)
            .directExecutor()
            .addTransportFilter(
                new ConnectionLimit(settings.maxRequests() + RequestLimits.SPARE_CONNECTIONS))
            .maxInboundMessageSize((int) settings.maxMessageSize())
            // A sender that has vanished in the middle of a call must not keep its memory.
            .keepAliveTime(1, TimeUnit.MINUTES);
    RequestQueue queue =
        new RequestQueue("weir", RequestLimits.of(settings.maxRequests(), context));
    Intake intake = new Intake(secret, settings.maxMessageSize(), queue, context.metrics());
    Listener listener = new Listener(queue, builder.addService(intake.service()).build());
    try {
      listener.server.start();
    } catch (IOException e) {
      listener.close();
      throw address.cannotListen(e);
    }
    String bound = address.host() + ":" + listener.server.getPort();
    LOG.log(System.Logger.Level.INFO, () -> context.pipeline() + ": listening on " + bound);
    return listener;
  }

  @Override
  public void setOutage(@Nullable WeirException cause) {
    queue.setOutage(cause);
  }

  @Override
  public SourceReader openReader(int worker, LaneListener lanes) {
    return queue.openReader(worker, lanes);
  }

  @Override
  public void stopAdmitting() {
    queue.stopAdmitting();
  }

  @Override
  public void close() {
    queue.close();
    try {
      server.shutdown().awaitTermination(LAST_REPLIES_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      server.shutdownNow();
    }
  }

  private static ServerCredentials credentials(@Nullable ServerTls tls) {
    if (tls == null) {
      return InsecureServerCredentials.create();
    }
    TlsServerCredentials.Builder secure =
        TlsServerCredentials.newBuilder().keyManager(tls.keyManagers().getKeyManagers());
    TrustManagerFactory clients = tls.trustManagers();
    if (clients != null) {
      secure
          .trustManager(clients.getTrustManagers())
          .clientAuth(TlsServerCredentials.ClientAuth.REQUIRE);
    }
    return secure.build();
  }
}
