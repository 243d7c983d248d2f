package dev.weir.mqtt;

import com.hivemq.client.mqtt.datatypes.MqttTopic;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5PubAckException;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAckRestrictions;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5Publish;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult;
import com.hivemq.client.mqtt.mqtt5.message.publish.Mqtt5PublishResult.Mqtt5Qos1Result;
import com.hivemq.client.mqtt.mqtt5.message.publish.puback.Mqtt5PubAckReasonCode;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.WriteResult;
import dev.weir.api.sink.encoded.EncodedBlock;
import io.reactivex.disposables.Disposable;
import io.reactivex.processors.UnicastProcessor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One block through all the attempts at it. A later attempt sends only the rows that are still
 * open, and those behind them in their topic, so that a topic's last message is its newest.
 */
final class Shipment {
  /** Enough to keep a broker busy during one {@link Transport#rest()}. */
  private static final int AMPLE_MESSAGES = 500;

  private final MqttSinkSettings settings;
  private final Packets packets;
  private final String token;
  private final BitSet settled = new BitSet();
  private final Map<Integer, WeirException> rejected = new HashMap<>();

  Shipment(MqttSinkSettings settings, Packets packets, String token) {
    this.settings = settings;
    this.packets = packets;
    this.token = token;
  }

  boolean has(String otherToken) {
    return token.equals(otherToken);
  }

  WriteResult attempt(EncodedBlock block, Link link, Mqtt5ConnAckRestrictions limits) {
    List<Mqtt5Publish> messages = new ArrayList<>();
    IdentityHashMap<Mqtt5Publish, Integer> rows = new IdentityHashMap<>(block.rowCount());
    Queue<Mqtt5PublishResult> results = new ConcurrentLinkedQueue<>();
    Consumer<Consumer<Mqtt5Publish>> maker =
        outgoing ->
            forEachOpenRow(
                block,
                limits.getMaximumPacketSize(),
                (message, row) -> {
                  messages.add(message);
                  rows.put(message, row);
                  outgoing.accept(message);
                });
    int open = block.rowCount() - settled.cardinality();
    int unhurried = limits.getReceiveMaximum() > AMPLE_MESSAGES ? open - AMPLE_MESSAGES : 0;
    WeirException failure;
    if (settings.readBack() && !link.isVersion5()) {
      maker.accept(_ -> {});
      failure = sendAndReadBack(link, messages, results);
    } else {
      failure = send(link, results, unhurried, maker);
    }
    for (Mqtt5PublishResult result : results) {
      WeirException refusal = refusalIn(result);
      int row = rows.getOrDefault(result.getPublish(), -1);
      if (refusal == null) {
        settled.set(row);
      } else if (refusal.failureClass() == FailureClass.RECORD) {
        reject(row, refusal);
      } else if (failure == null) {
        failure = refusal.with(ErrorField.RESOURCE, settings.topic());
      }
    }
    if (failure != null) {
      reopenBehindOpenRows(messages, rows);
      throw link.located(failure);
    }
    return rejected.isEmpty() ? WriteResult.WRITTEN : new WriteResult.RowsRejected(rejected);
  }

  /** A row of which no message can be made is rejected instead. */
  private void forEachOpenRow(
      EncodedBlock block, int brokerMaxBytes, ObjIntConsumer<Mqtt5Publish> action) {
    for (int row = settled.nextClearBit(0);
        row < block.rowCount();
        row = settled.nextClearBit(row + 1)) {
      try {
        action.accept(packets.of(block, row, brokerMaxBytes), row);
      } catch (WeirException e) {
        reject(row, e);
      }
    }
  }

  /**
   * Returns why not every message has a result. The broker has its time anew with each answer.
   *
   * @param unhurried how many answers come while the broker still has ample work. Being woken for
   *     each of them would slow the broker down as much as this side, so they are read in bulk.
   */
  private static @Nullable WeirException send(
      Link link,
      Queue<Mqtt5PublishResult> results,
      int unhurried,
      Consumer<Consumer<Mqtt5Publish>> maker) {
    UnicastProcessor<Mqtt5Publish> outgoing = UnicastProcessor.create();
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    AtomicInteger answers = new AtomicInteger();
    Disposable sending =
        link.transport()
            .client()
            .publish(outgoing)
            .doOnNext(
                _ -> {
                  if (answers.incrementAndGet() < unhurried) {
                    link.transport().rest();
                  }
                })
            .subscribe(results::add, done::completeExceptionally, () -> done.complete(true));
    try {
      // The first messages are on their way while the others are made.
      maker.accept(outgoing::onNext);
      outgoing.onComplete();
      for (int answered = 0; !link.await(done); answered = results.size()) {
        if (results.size() == answered) {
          return link.timeout(Errors.RESPONSE_TIMEOUT);
        }
      }
      link.resultOf(done);
      return null;
    } catch (WeirException e) {
      return e;
    } finally {
      sending.dispose();
    }
  }

  /** As {@link #send}, but leaves out the acknowledgements in topics from which nothing is back. */
  private static @Nullable WeirException sendAndReadBack(
      Link link, List<Mqtt5Publish> messages, Queue<Mqtt5PublishResult> results) {
    try (ReadBack readBack = new ReadBack(link, messages)) {
      readBack.subscribe();
      WeirException failure = send(link, results, 0, messages::forEach);
      if (failure == null) {
        failure = readBack.await();
      }
      results.removeIf(
          result ->
              result.getError().isEmpty() && readBack.isAwaited(result.getPublish().getTopic()));
      return failure;
    }
  }

  private @Nullable WeirException refusalIn(Mqtt5PublishResult result) {
    Throwable error = result.getError().orElse(null);
    if (error instanceof Mqtt5PubAckException refusal) {
      Mqtt5PubAckReasonCode code = refusal.getMqttMessage().getReasonCode();
      if (code == Mqtt5PubAckReasonCode.PAYLOAD_FORMAT_INVALID
          || (code == Mqtt5PubAckReasonCode.TOPIC_NAME_INVALID && packets.topicComesFromRow())) {
        return Errors.SINK_REJECTED
            .because("the broker's reason code is " + code)
            .with(ErrorField.SERVER_CODE, code.getCode());
      }
    }
    if (error != null) {
      return MqttErrors.of(error);
    }
    Mqtt5PubAckReasonCode code = ((Mqtt5Qos1Result) result).getPubAck().getReasonCode();
    boolean isUnheard = code == Mqtt5PubAckReasonCode.NO_MATCHING_SUBSCRIBERS && !settings.retain();
    return isUnheard && settings.requireSubscriber()
        ? Errors.NOT_FOUND
            .because("nobody subscribes to the topic, so the broker would drop the message")
            .with(ErrorField.REMEDY, "Subscribe first, or set require_subscriber to false.")
        : null;
  }

  private void reject(int row, WeirException failure) {
    rejected.put(row, failure);
    settled.set(row);
  }

  private void reopenBehindOpenRows(
      List<Mqtt5Publish> messages, IdentityHashMap<Mqtt5Publish, Integer> rows) {
    Set<MqttTopic> interrupted = new HashSet<>();
    for (Mqtt5Publish message : messages) {
      int row = rows.getOrDefault(message, -1);
      if (!settled.get(row)) {
        interrupted.add(message.getTopic());
      } else if (interrupted.contains(message.getTopic()) && !rejected.containsKey(row)) {
        settled.clear(row);
      }
    }
  }
}
