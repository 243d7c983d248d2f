package dev.weir.grpc;

import dev.weir.api.net.ServerTls;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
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
import java.util.concurrent.TimeUnit;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops the source's gRPC server. It stays up during outages, to tell senders of them.
 */
final class WeirServer {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long LAST_REPLIES_MILLIS = 1_000;

  private WeirServer() {}

  /** A preview or a check reads the secret and the certificate, but takes no port. */
  static SourceConnection start(WeirSourceSettings settings, SourceContext context) {
    BearerToken secret = new BearerToken(settings.secret(), "secret");
    ServerCredentials credentials = credentials(settings.tls());
    if (context.isPreview()) {
      return (_, _) -> new NothingToRead();
    }
    ListenAddress address = ListenAddress.parse(settings.listen(), "listen");
    // Grpc.newServerBuilderForPort takes no host, and would listen on every interface.
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(address.resolve(), credentials)
            .directExecutor()
            .addTransportFilter(
                new ConnectionLimit(settings.maxRequests() + RequestLimits.SPARE_CONNECTIONS))
            .maxInboundMessageSize((int) settings.maxMessageSize())
            // A sender that has vanished in the middle of a call must not keep its memory.
            .keepAliveTime(1, TimeUnit.MINUTES);
    RequestQueue queue =
        new RequestQueue("weir", RequestLimits.of(settings.maxRequests(), context));
    CallHandler calls =
        new CallHandler(secret, settings.maxMessageSize(), queue, context.metrics());
    Server server = builder.addService(calls.service()).build();
    queue.onClose(() -> stop(server));
    try {
      server.start();
    } catch (IOException e) {
      queue.close();
      throw address.cannotListen(e);
    }
    String bound = address.host() + ":" + server.getPort();
    LOG.log(System.Logger.Level.INFO, () -> context.pipeline() + ": listening on " + bound);
    return queue;
  }

  private static void stop(Server server) {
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
