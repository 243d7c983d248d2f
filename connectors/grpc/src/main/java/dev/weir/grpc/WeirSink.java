package dev.weir.grpc;

import dev.weir.api.config.Connector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** Sends each batch to the {@link WeirSource} of one of its targets. */
public final class WeirSink implements Sink {
  private final WeirSinkSettings settings;

  @Connector("weir")
  public WeirSink(WeirSinkSettings settings) {
    this.settings = settings;
  }

  @Override
  public SinkConnection<?> connect(SinkContext context) {
    if (context.isChangeStream()) {
      throw Errors.CONFIGURATION_INVALID
          .because("a change stream cannot be sent to another pipeline")
          .with(ErrorField.SETTING, "sink")
          .with(ErrorField.REMEDY, "Apply the changes in this pipeline, or log them to Kafka.");
    }
    List<TargetReplica> replicas =
        targets().stream().map(name -> new TargetReplica(name, settings, context)).toList();
    return new WeirSinkConnection(replicas, settings.writesInFlight(), context.isCheck());
  }

  @Override
  public Batching batching() {
    return settings.batch();
  }

  @Override
  public Set<String> destinations() {
    return Destinations.of("weir", settings.targets());
  }

  @Override
  public String description() {
    return "weir:" + String.join(",", settings.targets());
  }

  List<String> targets() {
    return settings.targets();
  }
}
