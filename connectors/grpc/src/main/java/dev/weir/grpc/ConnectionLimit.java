package dev.weir.grpc;

import dev.weir.api.error.Errors;
import io.grpc.Attributes;
import io.grpc.ServerTransportFilter;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Closes each connection past the limit, as soon as its handshake ends. Thread-safe. */
final class ConnectionLimit extends ServerTransportFilter {
  private static final Attributes.Key<Boolean> COUNTED = Attributes.Key.create("counted");

  private final Semaphore permits;

  ConnectionLimit(int connections) {
    this.permits = new Semaphore(connections);
  }

  @Override
  public Attributes transportReady(Attributes transport) {
    if (!permits.tryAcquire()) {
      throw Errors.QUEUE_SATURATED.because("the source has as many connections as it takes");
    }
    return transport.toBuilder().set(COUNTED, true).build();
  }

  /** Also called for a connection that was never ready. */
  @Override
  public void transportTerminated(@Nullable Attributes transport) {
    if (transport != null && transport.get(COUNTED) != null) {
      permits.release();
    }
  }
}
