package dev.weir.grpc;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.net.ServerTls;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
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
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Takes records from other pipelines' {@link WeirSink}s, and answers once they are durable. */
public final class WeirSource implements Source, FormatProvider {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final long LAST_REPLIES_MILLIS = 1_000;

  private final WeirSourceSettings settings;
  private final ListenAddress address;

  @Connector("weir")
  public WeirSource(WeirSourceSettings settings) {
    this.settings = settings;
    this.address = ListenAddress.parse(settings.listen(), "listen");
  }

  /** Decodes what this source takes into a Java record, or a {@code Row}. */
  public static <T> Decoding<T> records(Class<T> type) {
    return new Decoding<>(new WireRecordFormat(), type);
  }

  @Override
  public Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor) {
    return Optional.of(new WireRecordFormat());
  }

  @Override
  public boolean isFormatFixed() {
    return true;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    Settings.require(
        Set.of("", "weir").contains(context.formatName()),
        "format",
        "this source needs WeirSource.records");
    BearerToken secret = new BearerToken(settings.secret(), "secret");
    ServerCredentials credentials = credentials(settings.tls());
    // A preview or a check reads the secret and the certificate, but takes no port.
    return context.isPreview()
        ? (_, _) -> new NothingToRead()
        : listen(secret, credentials, context);
  }

  @Override
  public Replies replies() {
    return Replies.OUTCOMES;
  }

  @Override
  public boolean isFinite() {
    return false;
  }

  @Override
  public String description() {
    return "weir:" + settings.listen();
  }

  @Override
  public boolean reads(Sink sink) {

    return sink instanceof WeirSink sender
        && sender.targets().stream()
            .anyMatch(target -> address.isReachedAt(ListenAddress.parse(target, "targets")));
  }

  /** The server stays up during an outage, so that senders are told of it. */
  private RequestQueue listen(
      BearerToken secret, ServerCredentials credentials, SourceContext context) {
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
