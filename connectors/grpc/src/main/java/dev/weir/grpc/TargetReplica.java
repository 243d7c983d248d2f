package dev.weir.grpc;

import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.Replica;
import dev.weir.api.sink.SinkContext;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import dev.weir.toolkit.net.ListenAddress;
import io.grpc.MethodDescriptor;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Sends batches to one receiver, and checks each reply's statuses: transport, batch, items. */
final class TargetReplica implements Replica<EncodedBlock> {
  private static final System.Logger LOG = System.getLogger("dev.weir");

  private final String name;
  private final WeirSinkSettings settings;
  private final String pipeline;
  private final Metrics.Counter remoteErrors;
  private final AtomicBoolean hasWarned = new AtomicBoolean();

  // This object's lock guards these.
  private @Nullable TargetChannel channel;
  private boolean closed;

  TargetReplica(String name, WeirSinkSettings settings, SinkContext context) {
    this.name = name;
    this.settings = settings;
    this.pipeline = context.pipeline();
    this.remoteErrors =
        context
            .metrics()
            .counter(
                "etl_weir_remote_errors_total",
                "Records that went to the error handling of the pipeline that they were sent to",
                Map.of("replica", name));
  }

  @Override
  public String name() {
    return name;
  }

  void check() {
    var _ = call(PipelineService.CHECK, new byte[0], settings.connectTimeout());
  }

  @Override
  public WriteResult write(EncodedBlock block, String token) {
    try {
      ReceiptMessage receipt =
          call(
              PipelineService.DELIVER,
              BatchMessage.encode(token, block.toStreamBlock()),
              settings.requestTimeout());
      return resultOf(receipt, block.rowCount());
    } catch (WeirException e) {
      if (!e.descriptor().equals(Errors.REQUEST_TOO_LARGE)) {
        throw e;
      }
      return block.rowCount() > 1
          ? WriteResult.Split.inHalves(block.rowCount())
          : new WriteResult.SomeRowRejected(
              Errors.SINK_REJECTED
                  .because("the record is over the receiver's max_message_size")
                  .with(ErrorField.SERVER, name));
    }
  }

  synchronized void close() {
    closed = true;
    if (channel != null) {
      channel.close();
    }
  }

  private ReceiptMessage call(
      MethodDescriptor<byte[], byte[]> method, byte[] message, Duration timeout) {
    TargetChannel used = channel();
    try {
      ReceiptMessage receipt = ReceiptMessage.parse(used.call(method, message, timeout));
      if (receipt.failure() != null) {
        throw GrpcErrors.ofBatch(receipt.failure());
      }
      return receipt;
    } catch (StatusRuntimeException e) {
      WeirException failure = GrpcErrors.ofTransport(e);
      if (!Set.of(Errors.QUEUE_SATURATED, Errors.REQUEST_TOO_LARGE)
          .contains(failure.descriptor())) {
        discard(used);
      }
      throw failure.with(ErrorField.SERVER, name);
    } catch (WeirException e) {
      throw e.with(ErrorField.SERVER, name);
    }
  }

  private WriteResult resultOf(ReceiptMessage receipt, int rowCount) {
    Map<Integer, ReceiptMessage.Failure> items = receipt.items();
    if (receipt.received() != rowCount
        || items.keySet().stream().anyMatch(index -> index < 0 || index >= rowCount)) {
      throw Errors.BODY_INVALID
          .because("the receipt does not account for the batch's records")
          .with(ErrorField.SERVER, name);
    }
    remoteErrors.add(items.size());
    if (items.isEmpty()) {
      return WriteResult.WRITTEN;
    }
    if (!settings.rejectFailed()) {
      if (hasWarned.compareAndSet(false, true)) {
        String warning = pipeline + ": some records have gone to the error handling of " + name;
        LOG.log(System.Logger.Level.WARNING, () -> warning);
      }
      return WriteResult.WRITTEN;
    }
    Map<Integer, WeirException> rejected = new HashMap<>();
    items.forEach(
        (index, item) ->
            rejected.put(index, GrpcErrors.ofItem(item).with(ErrorField.SERVER, name)));
    return new WriteResult.RowsRejected(rejected);
  }

  private synchronized TargetChannel channel() {
    if (closed) {
      throw Errors.CONNECTION_FAILED.because("the sink is closed");
    }
    if (channel == null) {
      channel = new TargetChannel(ListenAddress.parse(name, "targets"), settings);
    }
    return channel;
  }

  private synchronized void discard(TargetChannel failed) {
    failed.closeAfterCalls();
    if (failed.equals(channel)) {
      channel = null;
    }
  }
}
