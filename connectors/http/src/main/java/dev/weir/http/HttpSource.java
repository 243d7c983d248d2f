package dev.weir.http;

import dev.weir.api.config.Connector;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.format.FormatProvider;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.net.BearerToken;
import dev.weir.toolkit.net.BlockingHttpServer;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.toolkit.request.ReplySink;
import dev.weir.toolkit.request.RequestLimits;
import dev.weir.toolkit.request.RequestQueue;
import dev.weir.toolkit.source.NothingToRead;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * Takes records by POST, and answers each request once its records are durable. The server stays up
 * during an outage, so that callers are told of it.
 */
public final class HttpSource implements Source, FormatProvider {
  private static final System.Logger LOG = System.getLogger("dev.weir");
  private static final int MAX_HEADER_BYTES = 8 << 10;

  /** Longer than the minute for which load balancers usually keep a connection. */
  private static final Duration KEEP_ALIVE = Duration.ofSeconds(75);

  private final HttpSourceSettings settings;
  private final ListenAddress address;

  @Connector("http")
  public HttpSource(HttpSourceSettings settings) {
    this.settings = settings;
    this.address = ListenAddress.parse(settings.listen(), "listen");
  }

  /** Decodes a request as CSV if its {@code Content-Type} says so, and otherwise as JSON. */
  public static <T> Decoding<T> jsonOrCsv(Decoding<T> json, Decoding<T> csv) {
    return new Decoding<>(new JsonOrCsv(json.format(), csv.format()), json.type());
  }

  /** The sink that returns the transformed records to this source's callers. */
  @Connector("respond")
  static Sink respond(RowFormat jsonLines) {
    return ReplySink.respond(jsonLines);
  }

  @Override
  public Optional<Format> defaultFormat(Function<String, Optional<Format>> readerFor) {
    return readerFor
        .apply("json")
        .map(
            json ->
                readerFor.apply("csv").<Format>map(csv -> new JsonOrCsv(json, csv)).orElse(json));
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    BearerToken token =
        settings.token() == null ? null : new BearerToken(settings.token(), "token");
    if (context.isPreview()) {
      // A preview or a check reads the token and the certificate, but takes no port.
      if (settings.tls() != null) {
        var _ = settings.tls().sslContext();
      }
      return (_, _) -> new NothingToRead();
    }
    BlockingHttpServer server = bind();
    RequestQueue queue =
        new RequestQueue("http", RequestLimits.of(settings.maxRequests(), context));
    queue.onClose(server::close);
    server.serve(
        new RequestHandler(
            settings,
            token,
            new BodyReader(settings, context.formatName(), context.framing()),
            queue,
            new ReplyWriter(context.responds(), settings.requireToken(), context.metrics())));
    String scheme = settings.tls() == null ? "http" : "https";
    String url = scheme + "://" + address.host() + ":" + server.address().getPort() + "/";
    LOG.log(System.Logger.Level.INFO, () -> context.pipeline() + ": listening on " + url);
    return queue;
  }

  @Override
  public boolean isFinite() {
    return false;
  }

  @Override
  public Replies replies() {
    return Replies.RECORDS;
  }

  @Override
  public String description() {
    return "http:" + settings.listen() + Objects.requireNonNullElse(settings.path(), "");
  }

  @Override
  public boolean reads(Sink sink) {
    return sink instanceof HttpSink webhook && address.isReachedAt(webhook.server());
  }

  private BlockingHttpServer bind() {
    BlockingHttpServer.Limits limits =
        new BlockingHttpServer.Limits(
            settings.maxRequests() + RequestLimits.SPARE_CONNECTIONS,
            /* closesExcess= */ false,
            MAX_HEADER_BYTES,
            settings.timeout().plus(KEEP_ALIVE),
            settings.timeout());
    try {
      return new BlockingHttpServer(address.resolve(), settings.tls(), limits);
    } catch (IOException e) {
      throw address.cannotListen(e);
    }
  }
}
