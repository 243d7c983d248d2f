package dev.weir.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.Secret;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Posts each batch to a webhook, with the batch's token as its {@code Idempotency-Key}. */
public final class HttpSink implements Sink {
  private final HttpSinkSettings settings;
  private final RowFormat format;

  /** {@code usualFormat} writes the bodies unless the settings name a format. */
  public HttpSink(HttpSinkSettings settings, RowFormat usualFormat) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), usualFormat);
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    return new Webhook(settings, format, context);
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of("http", List.of(settings.url().reveal()));
  }

  @Override
  public String description() {
    return "http:" + WebhookRequests.server(settings.url());
  }

  Secret url() {
    return settings.url();
  }
}
