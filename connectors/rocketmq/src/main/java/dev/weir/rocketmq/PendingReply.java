package dev.weir.rocketmq;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;

/** The reply to a request that has been sent. The future fails when the request's time is up. */
record PendingReply(String address, CompletableFuture<RemotingCommand> future) {
  /** Returns the reply, whatever its code. */
  RemotingCommand await() {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw RocketMqErrors.ofNetwork(requireNonNull(e.getCause()), address);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw RocketMqErrors.ofNetwork(e, address);
    }
  }
}
