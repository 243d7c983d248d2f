package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.store.ErrorStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * A lock across machines. Its holder is the member of a consumer group that is assigned the topic's
 * first partition. The broker frees it when a dead holder's session ends. The member reads and
 * commits nothing; its own thread polls to keep it in the group.
 */
final class GroupLock implements ErrorStore.Lock, ConsumerRebalanceListener {
  static final Duration SESSION = Duration.ofSeconds(15);

  private static final Duration POLL = Duration.ofMillis(50);

  private final KafkaSinkSettings settings;
  private final KafkaConsumer<byte[], byte[]> member;
  private final CompletableFuture<Boolean> granted = new CompletableFuture<>();
  private final CompletableFuture<Boolean> left = new CompletableFuture<>();
  private volatile boolean lost;
  private volatile boolean closed;

  private GroupLock(KafkaSinkSettings settings, String group) {
    this.settings = settings;
    this.member = ClientProperties.newConsumer(ClientProperties.forLock(settings, group));
  }

  /** Waits for a dead holder's session to expire, and throws if a live holder has the lock. */
  static GroupLock acquire(KafkaSinkSettings settings, String pipeline) {
    TopicAdmin.requireTopic(settings);
    GroupLock lock = new GroupLock(settings, settings.topic() + ".replay." + pipeline);
    Thread.ofPlatform().daemon().name("weir-replay-lock").start(lock::stayInGroup);
    try {
      lock.awaitGrant();
      return lock;
    } catch (WeirException e) {
      lock.close();
      throw e;
    }
  }

  @Override
  public void requireHeld() {
    if (lost) {
      throw locked("the broker heard nothing for too long, and another replay may have taken over");
    }
  }

  @Override
  public void close() {
    closed = true;
    left.join();
  }

  @Override
  public void onPartitionsAssigned(Collection<TopicPartition> added) {
    member.pause(added);
    // Setting a position keeps the client from asking the broker for one.
    added.forEach(partition -> member.seek(partition, 0));
    granted.complete(!added.isEmpty());
  }

  @Override
  public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
    lost |= !partitions.isEmpty();
  }

  private void awaitGrant() {
    long limitMillis = SESSION.plus(settings.brokerTimeout()).toMillis();
    try {
      if (!granted.orTimeout(limitMillis, TimeUnit.MILLISECONDS).join()) {
        throw locked("a replay or purge of this pipeline is under way on another machine");
      }
    } catch (CompletionException e) {
      throw KafkaErrors.ofTopic(
          e.getCause() instanceof RuntimeException failure ? failure : new TimeoutException(e),
          settings);
    }
  }

  private void stayInGroup() {
    try {
      member.subscribe(List.of(settings.topic()), this);
      while (!closed) {
        member.poll(POLL);
      }
    } catch (RuntimeException e) {
      granted.completeExceptionally(e);
    } finally {
      lost = true;
      leave();
    }
  }

  private void leave() {
    try {
      ClientVersion.close(member, settings.brokerTimeout().dividedBy(4));
    } catch (RuntimeException _) {
      // The broker then frees the lock when the session expires.
    } finally {
      left.complete(true);
    }
  }

  private static WeirException locked(String reason) {
    return Errors.STATE_LOCKED
        .because(reason)
        .with(ErrorField.REMEDY, "Try again once no other replay or purge is running.");
  }
}
