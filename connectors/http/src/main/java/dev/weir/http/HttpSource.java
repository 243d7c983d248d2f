package dev.weir.http;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.format.Decoding;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.net.ListenAddress;
import java.util.Objects;

/** Takes records by POST, and answers each request once its records are durable. */
public final class HttpSource implements Source {

  private final HttpSourceSettings settings;

  public HttpSource(HttpSourceSettings settings) {
    this.settings = settings;
  }

  /** Decodes a request as CSV if its {@code Content-Type} says so, and otherwise as JSON. */
  public static <T> Decoding<T> jsonOrCsv(Decoding<T> json, Decoding<T> csv) {
    return new Decoding<>(new JsonOrCsv(json.format(), csv.format()), json.type());
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    requireJetty();
    return Listener.open(settings, context);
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
    if (!(sink instanceof HttpSink webhook)) {
      return false;
    }
    ListenAddress here = ListenAddress.parse(settings.listen(), "listen");
    return here.isReachedAt(
        new ListenAddress(
            WebhookRequests.address(webhook.url()).getHost(), WebhookRequests.port(webhook.url())));
  }

  /** An application's own dependencies may have chosen an older Jetty than Weir's. */
  private static void requireJetty() {
    try {
      Class.forName(
          "org.eclipse.jetty.server.handler.GracefulHandler",
          false,
          HttpSource.class.getClassLoader());
    } catch (ClassNotFoundException _) {
      throw Errors.VERSION_UNSUPPORTED
          .because("the http source needs Jetty 12 or later on the class path")
          .with(
              ErrorField.REMEDY,
              "Depend on a later org.eclipse.jetty:jetty-server. With Spring Boot, set the build's property jetty.version.");
    }
  }
}
