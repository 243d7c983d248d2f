package dev.weir.grpc;

import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.testkit.RequestSourceContract;
import dev.weir.toolkit.net.ListenAddress;
import io.grpc.StatusRuntimeException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;

final class WeirSourceContractTest extends RequestSourceContract {
  private final Receiver receiver = new Receiver();

  @AutoClose
  private final TargetChannel channel =
      new TargetChannel(
          ListenAddress.parse(receiver.address, "targets"), receiver.sender().build());

  @Override
  protected Source sourceOf(int maxRequests) {
    return new WeirSource(receiver.settings.maxRequests(maxRequests).build());
  }

  /** The same payloads have the same token, as when a sender tries again. */
  @Override
  protected CompletableFuture<String> send(List<String> payloads) {
    Row[] rows = payloads.stream().map(text -> Row.of("text", text)).toArray(Row[]::new);
    byte[] message = BatchMessage.encode("token" + payloads.hashCode(), WireTest.records(rows));
    return CompletableFuture.supplyAsync(() -> call(message), Thread::startVirtualThread);
  }

  @Override
  protected String textOf(ByteBuffer value) {
    return (String) new RecordReader().read(value).get("text");
  }

  private String call(byte[] message) {
    try {
      ReceiptMessage receipt =
          ReceiptMessage.parse(
              channel.call(PipelineService.DELIVER, message, Duration.ofMinutes(2)));
      return receipt.failure() == null ? DELIVERED : receipt.failure().code();
    } catch (StatusRuntimeException refusal) {
      return refusal.getTrailers().get(PipelineService.CODE);
    }
  }
}
