package dev.weir.engine.request;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.WeirException;
import dev.weir.api.source.Caller;
import dev.weir.api.source.PolledBatch;
import dev.weir.api.source.Source;
import dev.weir.engine.checkpoint.BatchObserver;
import dev.weir.engine.delivery.SinkDelivery;
import dev.weir.engine.output.Dispatcher;
import dev.weir.engine.plan.Plan;
import dev.weir.engine.worker.InputMode;
import dev.weir.toolkit.request.ReplySink;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The input mode of a source that has {@link Source#replies()}. */
public final class RequestMode implements InputMode {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final String pipeline;
  private final boolean returnsErrors;
  private final Set<String> loggedCodes = ConcurrentHashMap.newKeySet();

  public RequestMode(Plan<?, ?> plan) {
    this.pipeline = plan.name();
    this.returnsErrors = plan.errors().destination() instanceof ReplySink;
  }

  @Override
  public BatchObserver observe(PolledBatch batch) {
    Caller caller = batch.caller();
    return caller == null ? BatchObserver.NONE : new RequestObserver(caller, returnsErrors);
  }

  @Override
  public boolean distrustsRecords() {
    return true;
  }

  @Override
  public boolean isolatesBatches() {
    return true;
  }

  @Override
  public boolean keepsBatchesWhole() {
    return true;
  }

  @Override
  public boolean isInteractive() {
    return true;
  }

  /** A schema that a caller has sent, such as a CSV header, cannot be a wrong setting. */
  @Override
  public WeirException decodingFailure(WeirException failure) {
    if (!failure.descriptor().projection().equals(Projection.CONFIGURATION)) {
      return failure;
    }
    WeirException ofCaller =
        Errors.DECODE_FAILED
            .causedBy(failure)
            .with(ErrorField.REMEDY, "Send the fields that the pipeline takes.")
            .with(ErrorField.SINK, failure.field(ErrorField.SINK))
            .with(ErrorField.REASON, failure.field(ErrorField.REASON));
    // The field's name came from the caller, so it is hidden wherever a record's content is.
    String path = failure.field(ErrorField.FIELD);
    return path == null ? ofCaller : ofCaller.withinKey(path);
  }

  /** The caller has been told, and the stage has counted the failure. Each code is logged once. */
  @Override
  public boolean handleFailure(WeirException failure) {
    if (!RequestObserver.isCallersFault(failure)) {
      return false;
    }
    if (loggedCodes.add(failure.code())) {
      LOG.log(Level.WARNING, () -> pipeline + ": a request failed: " + failure.getMessage());
    }
    return true;
  }

  @Override
  public Dispatcher dispatcher(SinkDelivery delivery) {
    return delivery.connected.sink() instanceof ReplySink
        ? (_, batch, provenance) -> RequestObserver.reply(batch, provenance)
        : Dispatcher.to(delivery);
  }
}
