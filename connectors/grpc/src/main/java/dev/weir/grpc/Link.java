package dev.weir.grpc;

import dev.weir.api.Settings;
import dev.weir.api.net.ClientTls;
import dev.weir.toolkit.net.ListenAddress;
import io.grpc.CallOptions;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * A connection to one target. It is made anew after a failure, which reads the secret and the
 * certificates again, and keeps gRPC's own waits and retries from adding to the engine's.
 */
final class Link {
  private static final int MAX_RECEIPT_BYTES = 32 << 20;

  private final String authorization;
  private final ManagedChannel channel;

  Link(ListenAddress target, WeirSinkSettings settings) {
    String secret = settings.secret().reveal().strip();
    Settings.require(secret.matches("[ -~]+"), "secret", "must be printable ASCII, and not empty");
    authorization = "Bearer " + secret;
    int connectMillis = Math.clamp(settings.connectTimeout().toMillis(), 1, Integer.MAX_VALUE);
    channel =
        NettyChannelBuilder.forAddress(target.host(), target.port(), credentials(settings.tls()))
            .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, connectMillis)
            .maxInboundMessageSize(MAX_RECEIPT_BYTES)
            .disableRetry()
            .disableServiceConfigLookUp()
            .build();
  }

  /**
   * Blocks. Thread-safe.
   *
   * @throws StatusRuntimeException unless the transport's status is OK
   */
  byte[] call(MethodDescriptor<byte[], byte[]> method, byte[] message, Duration timeout) {
    Metadata headers = new Metadata();
    headers.put(Service.AUTHORIZATION, authorization);
    headers.put(Service.SIZE, Integer.toString(message.length));
    return ClientCalls.blockingUnaryCall(
        ClientInterceptors.intercept(channel, MetadataUtils.newAttachHeadersInterceptor(headers)),
        method,
        CallOptions.DEFAULT.withDeadlineAfter(timeout),
        message);
  }

  /** Lets the calls that are under way end. */
  void retire() {
    channel.shutdown();
  }

  void close() {
    channel.shutdownNow();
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
