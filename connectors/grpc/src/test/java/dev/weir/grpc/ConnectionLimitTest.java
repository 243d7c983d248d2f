package dev.weir.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class ConnectionLimitTest {
  @Test
  void connectionPastTheLimitIsClosedUntilAnotherEnds() throws IOException {
    Server server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0))
            .addTransportFilter(new ConnectionLimit(1))
            .build()
            .start();
    ManagedChannel first = channelTo(server);
    ManagedChannel second = channelTo(server);
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> statusOf(first) == Status.Code.UNIMPLEMENTED);
      assertThat(statusOf(second)).isNotEqualTo(Status.Code.UNIMPLEMENTED);

      first.shutdownNow();

      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> statusOf(second) == Status.Code.UNIMPLEMENTED);
    } finally {
      first.shutdownNow();
      second.shutdownNow();
      server.shutdownNow();
    }
  }

  private static ManagedChannel channelTo(Server server) {
    return NettyChannelBuilder.forAddress("127.0.0.1", server.getPort()).usePlaintext().build();
  }

  /** The server has no service, so a call that reaches it is unimplemented. */
  private static Status.Code statusOf(ManagedChannel channel) {
    return catchThrowableOfType(
            StatusRuntimeException.class,
            () ->
                ClientCalls.blockingUnaryCall(
                    channel, PipelineService.CHECK, CallOptions.DEFAULT, new byte[0]))
        .getStatus()
        .getCode();
  }
}
