package dev.weir.grpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.weir.api.Settings;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.ListenAddress;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.ConnectivityState;
import io.grpc.Deadline;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A gRPC channel to one target. The sink replaces it after a failure, which reads the secret and
 * the certificates again, and keeps gRPC's own backoff from adding to the engine's.
 */
final class TargetChannel {
  private static final int MAX_RECEIPT_BYTES = 32 << 20;

  private final String authorization;
  private final Duration connectTimeout;
  private final ManagedChannel channel;

  TargetChannel(ListenAddress target, WeirSinkSettings settings) {
    String secret = settings.secret().reveal().strip();
    Settings.require(secret.matches("[ -~]+"), "secret", "must be printable ASCII, and not empty");
    authorization = "Bearer " + secret;
    connectTimeout = settings.connectTimeout();
    channel =
        Grpc.newChannelBuilderForAddress(target.host(), target.port(), credentials(settings.tls()))
            .maxInboundMessageSize(MAX_RECEIPT_BYTES)
            .disableRetry()
            .disableServiceConfigLookUp()
            .build();
  }

  /**
   * Makes one call, and blocks until its reply has come. Thread-safe.
   *
   * @throws StatusRuntimeException unless the transport's status is OK
   */
  byte[] call(MethodDescriptor<byte[], byte[]> method, byte[] message, Duration timeout) {
    CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(timeout);
    if (connectTimeout.compareTo(timeout) < 0) {
      awaitConnection();
    }
    Metadata headers = new Metadata();
    headers.put(PipelineService.AUTHORIZATION, authorization);
    headers.put(PipelineService.SIZE, Integer.toString(message.length));
    return ClientCalls.blockingUnaryCall(
        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
        method,
        options,
        message);
  }

  /** Closes the channel once the calls under way have ended. */
  void closeAfterCalls() {
    channel.shutdown();
  }

  void close() {
    channel.shutdownNow();
  }

  /**
   * gRPC has no connect timeout outside Netty's options. A failure to connect shows in the call.
   */
  private void awaitConnection() {
    Deadline deadline = Deadline.after(NANOSECONDS.convert(connectTimeout), NANOSECONDS);
    try {
      ConnectivityState state = channel.getState(/* requestConnection= */ true);
      while (state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING) {
        CountDownLatch changed = new CountDownLatch(1);
        channel.notifyWhenStateChanged(state, changed::countDown);
        if (!changed.await(deadline.timeRemaining(NANOSECONDS), NANOSECONDS)) {
          throw Status.UNAVAILABLE.withDescription("not connected").asRuntimeException();
        }
        state = channel.getState(/* requestConnection= */ true);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Status.CANCELLED.withCause(e).asRuntimeException();
    }
  }

  private static ChannelCredentials credentials(@Nullable ClientTls tls) {
    if (tls == null) {
      return InsecureChannelCredentials.create();
    }
    TlsChannelCredentials.Builder secure = TlsChannelCredentials.newBuilder();
    TrustManagerFactory trust = tls.trustManagers();
    if (trust != null) {
      secure.trustManager(trust.getTrustManagers());
    }
    KeyManagerFactory keys = tls.keyManagers();
    if (keys != null) {
      secure.keyManager(keys.getKeyManagers());
    }
    return secure.build();
  }
}
