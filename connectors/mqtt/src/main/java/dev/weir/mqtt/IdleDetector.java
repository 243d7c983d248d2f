package dev.weir.mqtt;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Detects the end of a finite run. A frozen broker is silent too, so after the idle time the broker
 * must also answer a probe: an UNSUBSCRIBE from a filter that nobody has.
 */
final class IdleDetector {
  private final MqttConnection connection;
  private final long idleNanos;
  private long lastActivityNanos = System.nanoTime();
  private @Nullable CompletableFuture<?> probe;

  IdleDetector(MqttConnection connection, Duration idle) {
    this.connection = connection;
    this.idleNanos = idle.toNanos();
  }

  /** A message has arrived, or an acknowledgement has made room for one. */
  void recordActivity() {
    lastActivityNanos = System.nanoTime();
    probe = null;
  }

  void probeIfDue() {
    if (probe == null && System.nanoTime() - lastActivityNanos >= idleNanos) {
      probe = connection.request(MqttPackets.unsubscribe(List.of("weir/" + UUID.randomUUID())));
    }
  }

  boolean isIdle() {
    return probe != null && probe.isDone() && !connection.hasEnded();
  }
}
