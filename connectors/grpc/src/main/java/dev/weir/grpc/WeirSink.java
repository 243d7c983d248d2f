package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import dev.weir.api.config.Connector;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkConnection;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.Table;
import dev.weir.api.sink.encoded.EncodedBlock;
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
    return new Connection(replicas, settings.writesInFlight(), context.isCheck());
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

  /** The sink during one run: one shard, whose replicas are the targets. */
  private record Connection(List<TargetReplica> targets, int writesInFlight, boolean isCheck)
      implements SinkConnection<EncodedBlock> {
    /** A run needs one target that answers, and a check needs them all. */
    @Override
    public Table<EncodedBlock> describe() {
      if (isCheck) {
        targets.forEach(TargetReplica::check);
      } else {
        checkUntilOneAnswers();
      }
      return RecordWriter.TABLE;
    }

    @Override
    public List<List<Replica<EncodedBlock>>> shards() {
      return List.of(List.copyOf(targets));
    }

    @Override
    public void close() {
      targets.forEach(TargetReplica::close);
    }

    /** If none answers, a refusal is reported in preference to a target that is down. */
    private void checkUntilOneAnswers() {
      WeirException mostSpecific = null;
      for (TargetReplica target : targets) {
        try {
          target.check();
          return;
        } catch (WeirException e) {
          if (mostSpecific == null || mostSpecific.descriptor().hint() == RecoveryHint.BACKOFF) {
            mostSpecific = e;
          }
        }
      }
      throw requireNonNull(mostSpecific);
    }
  }
}
