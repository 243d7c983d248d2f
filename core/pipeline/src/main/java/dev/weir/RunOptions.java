package dev.weir;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.RowSink;
import dev.weir.api.sink.Sink;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.ErrorContent;
import dev.weir.api.tuning.ErrorLimit;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.engine.plan.ErrorHandling;
import dev.weir.engine.plan.Mode;
import dev.weir.engine.plan.Tuning;
import dev.weir.file.FileSink;
import dev.weir.replay.store.ErrorLog;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of a {@link Pipeline} that have defaults. */
final class RunOptions {
  final String name;
  int threads = 1;
  int pipelinesInProcess = 1;
  @Nullable Long memoryBytes;
  Path dataDirectory = Path.of("weir-data");
  @Nullable InetSocketAddress listen;
  Consumer<Path> prepareState = _ -> {};
  OnNewSink onNewSink = OnNewSink.FAIL;
  Consumer<WeirException> locateFailure = _ -> {};
  @Nullable Sink errorDestination;
  boolean hasErrorFallback = true;
  boolean definedByFile;
  ErrorContent errorContent = ErrorContent.BOTH;
  ErrorLimit errorLimit = ErrorLimit.DEFAULT;
  @Nullable ErrorPolicy defaultPolicy;
  CheckpointSettings checkpoint = CheckpointSettings.DEFAULT;
  RetrySettings retry = RetrySettings.DEFAULT;
  RecoverySettings recovery = RecoverySettings.DEFAULT;

  /** The batching that overrides a sink's own, by its stage name. */
  final Map<String, Batching> batching = new HashMap<>();

  /** The stage name of the sink that was added last. */
  @Nullable String lastSink;

  RunOptions(String name) {
    this.name = name;
  }

  ErrorHandling errors(Mode mode) {
    Sink files = ErrorFiles.of(dataDirectory, name).sink();
    Sink destination = Objects.requireNonNullElse(errorDestination, files);
    boolean local = destination instanceof FileSink || destination instanceof DiscardingSink;
    // A preview must not write to the data directory.
    Sink fallback = local || !hasErrorFallback || mode == Mode.PREVIEW ? null : files;
    return new ErrorHandling(
        ErrorLog.sinkOf(destination),
        local,
        fallback,
        errorContent,
        errorLimit,
        defaultPolicy,
        definedByFile);
  }

  /** The error destination, followed by the fallback files if there are any. */
  List<Sink> errorDestinations() {
    ErrorHandling handling = errors(Mode.RUN);
    Sink destination = Objects.requireNonNullElse(errorDestination, handling.destination());
    Sink fallback = handling.fallback();
    return fallback == null ? List.of(destination) : List.of(destination, fallback);
  }

  Tuning tuning(Mode mode) {
    long share = Runtime.getRuntime().maxMemory() / 2 / pipelinesInProcess;
    long bytes =
        memoryBytes != null ? memoryBytes : Math.min(Tuning.defaultMemoryBytes(threads), share);
    // A user is waiting for a check or a preview, so those do not recover from an outage.
    return mode == Mode.RUN
        ? new Tuning(threads, bytes, checkpoint, retry, recovery, batching)
        : new Tuning(1, bytes, checkpoint, retry, RecoverySettings.DISABLED, batching);
  }

  /** The error destination that stores nothing. */
  static final class DiscardingSink implements RowSink {
    @Override
    public Writer open(SinkContext context) {
      return (_, _) -> WriteResult.WRITTEN;
    }

    @Override
    public Batching batching() {
      return ErrorFiles.BATCHING;
    }

    @Override
    public String description() {
      return "discarded";
    }
  }
}
