package dev.weir.mqtt;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The end of a finite run. Silence alone could be a frozen broker, so after it the broker must also
 * answer a request that changes nothing.
 */
final class IdleEnd {
  private final Link link;
  private final long idleNanos;
  private long quietSinceNanos = System.nanoTime();
  private @Nullable CompletableFuture<?> answer;

  IdleEnd(Link link, Duration idle) {
    this.link = link;
    this.idleNanos = idle.toNanos();
  }

  /** A message has come, or an acknowledgement has made room for one. */
  void startOver() {
    quietSinceNanos = System.nanoTime();
    answer = null;
  }

  void step() {
    if (answer == null && System.nanoTime() - quietSinceNanos >= idleNanos) {
      answer = link.client().unsubscribeWith().topicFilter("weir/" + UUID.randomUUID()).send();
    }
  }

  boolean isReached() {
    return answer != null && answer.isDone() && !link.hasEnded();
  }
}
