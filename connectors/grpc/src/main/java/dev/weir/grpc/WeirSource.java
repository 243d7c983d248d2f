package dev.weir.grpc;

import dev.weir.api.Settings;
import dev.weir.api.config.Connector;
import dev.weir.api.config.FormatProvider;
import dev.weir.api.format.Decoding;
import dev.weir.api.format.Format;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Replies;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.net.ListenAddress;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Takes records from other pipelines' {@link WeirSink}s, and answers once they are durable. */
public final class WeirSource implements Source, FormatProvider {
  private final WeirSourceSettings settings;

  @Connector("weir")
  public WeirSource(WeirSourceSettings settings) {
    this.settings = settings;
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
    return WeirServer.start(settings, context);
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
    ListenAddress here = ListenAddress.parse(settings.listen(), "listen");
    return sink instanceof WeirSink sender
        && sender.targets().stream()
            .anyMatch(target -> here.isReachedAt(ListenAddress.parse(target, "targets")));
  }
}
