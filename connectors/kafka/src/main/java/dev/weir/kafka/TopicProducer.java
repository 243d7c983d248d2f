package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Sends one batch at a time, and waits for the outcome of each of its messages. */
final class TopicProducer implements AutoCloseable {
  /** The replica label of the sink's metrics. */
  static final String NAME = "kafka";

  private final KafkaSinkSettings settings;
  private final UnexplainedFailures unexplained = new UnexplainedFailures(1);

  // Volatile, so that close need not wait for a write that is stuck.
  private volatile @Nullable Producer<byte[], byte[]> producer;
  private boolean lastWriteFailed;

  TopicProducer(KafkaSinkSettings settings) {
    this.settings = settings;
  }

  /**
   * Sends the messages, and returns the errors of the rejected ones by index.
   *
   * @param messages builds a message, or throws a record error
   */
  synchronized Map<Integer, WeirException> send(
      int count, IntFunction<ProducerRecord<byte[], byte[]>> messages) {
    if (lastWriteFailed) {
      TopicAdmin.requireTopic(settings);
    }
    SendResults results = new SendResults();
    try {
      sendAll(count, messages, results);
    } catch (KafkaException e) {
      results.failure.set(e);
    }
    Exception failure = results.failure.get();
    lastWriteFailed = failure != null;
    if (failure == null) {
      return Map.copyOf(results.rejected);
    }
    // A producer that has only timed out is kept: the broker then refuses its stale requests once
    // it has seen a newer one. After anything else it may be unusable, or hold old credentials.
    if (!(failure instanceof RetriableException)) {
      close();
    }
    throw unexplained.escalateIfRepeated(KafkaErrors.ofTopic(failure, settings), System.nanoTime());
  }

  private void sendAll(
      int count, IntFunction<ProducerRecord<byte[], byte[]>> messages, SendResults results) {
    Producer<byte[], byte[]> client = producer();
    // Stops at the first failure, since each further send could block for as long as that one.
    for (int i = 0; i < count && results.failure.get() == null; i++) {
      int row = i;
      ProducerRecord<byte[], byte[]> message;
      try {
        message = messages.apply(row);
      } catch (WeirException e) {
        results.rejected.put(row, e);
        continue;
      }
      var _ = client.send(message, (_, failure) -> results.complete(row, failure));
      results.sent++;
    }
    // The client's own timeout comes first, unless its thread has died.
    if (!results.awaitAll(settings.brokerTimeout().multipliedBy(2))) {
      close();
      throw new TimeoutException("The producer has not reported on every message");
    }
  }

  private Producer<byte[], byte[]> producer() {
    Producer<byte[], byte[]> client = producer;
    if (client == null) {
      ByteArraySerializer bytes = new ByteArraySerializer();
      Map<String, Object> properties = ClientProperties.forProducer(settings);
      client = ClientProperties.create(() -> new KafkaProducer<>(properties, bytes, bytes));
      producer = client;
    }
    return client;
  }

  @Override
  public void close() {
    Producer<byte[], byte[]> client = producer;
    producer = null;
    if (client != null) {
      client.close(Duration.ZERO);
    }
  }

  /** The results of one batch's sends. The producer's thread reports them. */
  private static final class SendResults {
    final Map<Integer, WeirException> rejected = new ConcurrentHashMap<>();
    final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final Semaphore completed = new Semaphore(0);
    int sent;

    boolean awaitAll(Duration limit) {
      try {
        return completed.tryAcquire(sent, limit.toNanos(), TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        throw new InterruptException(e);
      }
    }

    void complete(int row, @Nullable Exception cause) {
      // The client splits a batch that is too large, so this error is always about one message.
      if (cause instanceof RecordTooLargeException) {
        rejected.put(
            row,
            Errors.SINK_REJECTED
                .causedBy(cause)
                .with(ErrorField.REASON, "the message is too large")
                .with(
                    ErrorField.REMEDY,
                    "Make the record smaller, or raise the topic's max.message.bytes and the"
                        + " property max.request.size."));
      } else if (cause != null) {
        failure.compareAndSet(null, cause);
      }
      completed.release();
    }
  }
}
