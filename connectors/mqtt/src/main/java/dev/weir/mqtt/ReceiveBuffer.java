package dev.weir.mqtt;

import dev.weir.api.source.Lane;
import dev.weir.api.source.PolledBatch;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Holds the messages of one connection from their arrival to their acknowledgement, and stops the
 * connection from reading while it is full. The broker's window alone would not bound the memory:
 * it counts messages and not bytes, leaves out those of QoS 0, and is the broker's choice in 3.1.1.
 */
final class ReceiveBuffer {
  /** Half the window, since a socket read that is under way can still bring more. */
  private static final int MAX_MESSAGES = MqttPackets.RECEIVE_MAXIMUM / 2;

  private static final int MAX_BATCH_MESSAGES = 1_000;

  private final MqttConnection connection;
  private final Lane lane;
  private final boolean wantsRetained;
  private final long maxBytes;
  private final Queue<ReceivedMessage> unpolled = new ConcurrentLinkedQueue<>();

  // Written by the network thread only.
  private final BitSet unacknowledgedIds = new BitSet();
  private long nextOffset;
  private long heldMessages;
  private long heldBytes;
  private volatile boolean full;

  // Used by the worker only.
  private final Deque<ReceivedMessage> polled = new ArrayDeque<>();
  private final WindowEstimator window = new WindowEstimator(System.nanoTime());

  ReceiveBuffer(MqttConnection connection, Lane lane, boolean wantsRetained, long maxBytes) {
    this.connection = connection;
    this.lane = lane;
    this.wantsRetained = wantsRetained;
    this.maxBytes = maxBytes;
  }

  /** Called on the network thread. */
  void add(MqttPublishMessage packet) {
    ReceivedMessage message = ReceivedMessage.of(lane, nextOffset, packet, wantsRetained);
    if (message.qos() != MqttQoS.AT_MOST_ONCE) {
      // A broker of 3.1.1 may resend a message that is still held here. A second acknowledgement
      // of its id could be taken for that of a later message. Without DUP, it is a new message.
      if (packet.fixedHeader().isDup() && unacknowledgedIds.get(message.packetId())) {
        return;
      }
      unacknowledgedIds.set(message.packetId());
    }
    nextOffset++;
    heldMessages++;
    heldBytes += message.retainedBytes();
    unpolled.add(message);
    pauseOrResume();
  }

  /** Called only while {@link #hasUnpolled}. */
  PolledBatch poll() {
    List<ReceivedMessage> messages = new ArrayList<>();
    long bytes = 0;
    while (hasUnpolled() && messages.size() < MAX_BATCH_MESSAGES && bytes <= maxBytes / 4) {
      messages.add(unpolled.remove());
      bytes += messages.getLast().retainedBytes();
    }
    polled.addAll(messages);
    window.recordArrival(polled.size(), System.nanoTime());
    return new PolledBatch(lane, messages, messages.getLast().offset() + 1, bytes);
  }

  /** Acknowledges all messages before an offset, in the order of their arrival. */
  void acknowledgeBefore(long offset) {
    List<ReceivedMessage> delivered = new ArrayList<>();
    while (!polled.isEmpty() && polled.getFirst().offset() < offset) {
      delivered.add(polled.removeFirst());
    }
    connection.execute(
        () -> {
          delivered.forEach(this::acknowledge);
          pauseOrResume();
        });
  }

  boolean hasUnpolled() {
    return !unpolled.isEmpty();
  }

  /** Whether no more messages are likely to come until some are acknowledged. */
  boolean awaitsAcknowledgement() {
    return !hasUnpolled() && (full || window.isBrokerWaiting(polled.size(), System.nanoTime()));
  }

  /** QoS 2 comes only from a subscription that another client has left in the session. */
  private void acknowledge(ReceivedMessage message) {
    heldMessages--;
    heldBytes -= message.retainedBytes();
    if (message.qos() != MqttQoS.AT_MOST_ONCE) {
      unacknowledgedIds.clear(message.packetId());
      MqttMessageType type =
          message.qos() == MqttQoS.AT_LEAST_ONCE ? MqttMessageType.PUBACK : MqttMessageType.PUBREC;
      connection.send(MqttPackets.reply(type, message.packetId()));
    }
  }

  private void pauseOrResume() {
    boolean isOverLimit = heldBytes >= maxBytes || heldMessages >= MAX_MESSAGES;
    if (isOverLimit != full) {
      full = isOverLimit;
      connection.setReading(!isOverLimit);
    }
  }
}
