package dev.weir.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.config.Connector;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.encoded.ByteSink;
import dev.weir.toolkit.net.ListenAddress;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Posts each batch to a webhook, with the batch's token as its {@code Idempotency-Key}. */
public final class HttpSink implements ByteSink {
  private final HttpSinkSettings settings;
  private final RowFormat format;

  /** {@code defaultFormat} writes the bodies unless the settings name a format. */
  @Connector("http")
  public HttpSink(HttpSinkSettings settings, RowFormat defaultFormat) {
    this.settings = settings;
    this.format = requireNonNullElse(settings.format(), defaultFormat);
  }

  @Override
  public RowFormat format() {
    return format;
  }

  @Override
  public Writer open(SinkContext context) {
    return new WebhookWriter(settings, format);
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
    return "http:" + server();
  }

  ListenAddress server() {
    return settings.server();
  }
}
