package dev.weir.grpc;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import dev.weir.api.Metrics;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.BearerToken;
import dev.weir.toolkit.request.Request;
import dev.weir.toolkit.request.RequestQueue;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Implements the service: it checks a call's headers, submits its batch to the request queue, and
 * replies with a receipt. Runs on gRPC's event loops and on workers, and never blocks.
 */
final class CallHandler {
  /** Only the sender has a deadline. A batch outlives its call, so that a retry can wait for it. */
  private static final Duration NO_DEADLINE = Duration.ofDays(365);

  private final BearerToken secret;
  private final long maxMessageSize;
  private final RequestQueue queue;
  private final Metrics metrics;
  private final RecentBatches recent = new RecentBatches();

  CallHandler(BearerToken secret, long maxMessageSize, RequestQueue queue, Metrics metrics) {
    this.secret = secret;
    this.maxMessageSize = maxMessageSize;
    this.queue = queue;
    this.metrics = metrics;
  }

  ServerServiceDefinition service() {
    return ServerServiceDefinition.builder(PipelineService.NAME)
        .addMethod(PipelineService.CHECK, authenticated(this::check))
        .addMethod(PipelineService.DELIVER, authenticated(this::admit))
        .build();
  }

  /** A caller without the secret learns nothing else, and its message is never read. */
  private ServerCallHandler<byte[], byte[]> authenticated(
      ServerCallHandler<byte[], byte[]> handler) {
    return (call, headers) -> {
      try {
        if (!secret.isIn(headers.get(PipelineService.AUTHORIZATION))) {
          throw Errors.CREDENTIALS_INVALID.because("the secret is not the receiver's");
        }
        return handler.startCall(call, headers);
      } catch (WeirException refusal) {
        refuse(call, refusal);
        return new ServerCall.Listener<>() {};
      }
    };
  }

  private ServerCall.Listener<byte[]> check(ServerCall<byte[], byte[]> call, Metadata headers) {
    reply(call, ReceiptMessage.EMPTY.encode());
    return new ServerCall.Listener<>() {};
  }

  private ServerCall.Listener<byte[]> admit(ServerCall<byte[], byte[]> call, Metadata headers) {
    long size = announcedSize(headers.get(PipelineService.SIZE));
    Request request = queue.open(NO_DEADLINE);
    try {
      request.reserve(size);
    } catch (WeirException full) {
      request.close();
      throw full;
    }
    call.request(1);
    return new DeliverCall(call, request, size);
  }

  private long announcedSize(@Nullable String header) {
    Long size = header == null ? Long.valueOf(maxMessageSize) : Longs.tryParse(header);
    if (size == null || size < 0) {
      throw Errors.HEADER_INVALID.because("weir-size must be a number of bytes");
    }
    if (size > maxMessageSize) {
      throw Errors.REQUEST_TOO_LARGE.because("a batch may have " + maxMessageSize + " bytes");
    }
    return size;
  }

  private void refuse(ServerCall<?, ?> call, WeirException cause) {
    count(cause.code());
    Metadata trailers = new Metadata();
    trailers.put(PipelineService.CODE, cause.code());
    Status status = Status.Code.valueOf(cause.descriptor().projection().grpcTransport()).toStatus();
    call.close(status.withDescription(cause.explain(ErrorField.Visibility.PUBLIC)), trailers);
  }

  private static void reply(ServerCall<byte[], byte[]> call, byte[] receipt) {
    call.sendHeaders(new Metadata());
    call.sendMessage(receipt);
    call.close(Status.OK, new Metadata());
  }

  private void count(String code) {
    String help = "Calls that the weir source has answered";
    metrics.counter("etl_weir_calls_total", help, Map.of("code", code)).add(1);
  }

  /**
   * Reports a failure of this pipeline's own sinks as an outage. The real code would mislead the
   * sender: after {@code auth.credentials.invalid} it would suspect its own secret.
   */
  private static WeirException forSender(Throwable failure) {
    WeirException cause = Errors.INTERNAL_FAILURE.wrap(failure);
    boolean concernsSender =
        cause.failureClass() == FailureClass.RECORD
            || cause.descriptor().equals(Errors.INTERNAL_FAILURE);
    return concernsSender
        ? cause
        : Errors.CONNECTION_FAILED.because("the pipeline is stopping or has an outage");
  }

  /** One admitted call. gRPC calls its methods one at a time. */
  private final class DeliverCall extends ServerCall.Listener<byte[]> {
    private final ServerCall<byte[], byte[]> call;
    private final Request request;
    private final long reservedBytes;
    private boolean hasMessage;

    DeliverCall(ServerCall<byte[], byte[]> call, Request request, long reservedBytes) {
      this.call = call;
      this.request = request;
      this.reservedBytes = reservedBytes;
    }

    @Override
    public void onMessage(byte[] message) {
      hasMessage = true;
      try {
        request.reserve(message.length - reservedBytes);
        var _ = process(BatchMessage.parse(message)).whenComplete(this::answer);
      } catch (RuntimeException e) {
        request.close();
        answer(null, e);
      }
    }

    @Override
    public void onHalfClose() {
      if (!hasMessage) {
        refuse(call, Errors.BODY_INVALID.because("the call has no message"));
      }
    }

    @Override
    public void onCancel() {
      onComplete();
    }

    @Override
    public void onComplete() {
      if (!hasMessage) {
        request.close();
      }
    }

    private CompletableFuture<byte[]> process(BatchMessage batch) {
      CompletableFuture<byte[]> receipt = new CompletableFuture<>();
      CompletableFuture<byte[]> earlier = recent.claim(batch.token(), receipt);
      if (earlier != null) {
        request.close();
        return earlier;
      }
      try {
        request.submit(batch.records());
        var _ =
            request
                .answer()
                .thenApply(answer -> ReceiptMessage.of(answer).encode())
                .whenComplete((_, _) -> request.close())
                .handle(
                    (bytes, failure) ->
                        failure == null
                            ? receipt.complete(bytes)
                            : receipt.completeExceptionally(forSender(failure)));
      } catch (RuntimeException refusal) {
        request.close();
        receipt.completeExceptionally(refusal);
      }
      return receipt;
    }

    private void answer(byte @Nullable [] receipt, @Nullable Throwable failure) {
      WeirException cause = failure == null ? null : Errors.INTERNAL_FAILURE.wrap(failure);
      count(cause == null ? "ok" : cause.code());
      if (!call.isCancelled()) {
        reply(call, cause == null ? requireNonNull(receipt) : ReceiptMessage.of(cause).encode());
      }
    }
  }
}
