package dev.weir.benchmarks.connectors;

import dev.weir.json.Json;
import dev.weir.rocketmq.RocketMqSink;
import dev.weir.rocketmq.RocketMqSinkSettings;
import dev.weir.rocketmq.RocketMqSource;
import dev.weir.rocketmq.RocketMqSourceSettings;
import dev.weir.testkit.MemorySource;
import dev.weir.testservers.RocketMqServer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.rocketmq.client.consumer.DefaultLitePullConsumer;
import org.apache.rocketmq.client.exception.MQClientException;
import org.apache.rocketmq.client.producer.DefaultMQProducer;
import org.apache.rocketmq.client.producer.SendStatus;
import org.apache.rocketmq.common.consumer.ConsumeFromWhere;
import org.apache.rocketmq.common.message.Message;

/**
 * Against RocketMQ's own producer and consumer, which also feed and check Weir's side. Shutting
 * them down is mostly a wait for their threads, so the clock stops before that.
 */
final class RocketMqCases implements Cases {
  private static final int QUEUES = 4;
  private static final int BATCH = 1_000;

  private static final Joining IN_A_GROUP =
      (consumer, topic) -> {
        consumer.subscribe(topic, "*");
        consumer.start();
      };

  /**
   * Assigns all queues directly, which avoids the wait for a first rebalance but cannot share the
   * topic with other consumers.
   */
  private static final Joining ASSIGNED =
      (consumer, topic) -> {
        consumer.start();
        consumer.assign(consumer.fetchMessageQueues(topic));
      };

  private final RocketMqServer server =
      RocketMqServer.builder().jvmOptions("-Xmx1g", "-XX:+UseParallelGC").start();
  private final Map<Integer, String> filledTopics = new HashMap<>();

  /** How a consumer starts, and gets a topic's queues. */
  private interface Joining {
    void start(DefaultLitePullConsumer consumer, String topic) throws MQClientException;
  }

  private interface Sender {
    void send(String topic, int records, Stopwatch stopwatch) throws Exception;
  }

  @Override
  public List<Comparison> comparisons() {
    return List.of(
        new Comparison(
            "RocketMQ source, loop in a group",
            2_000,
            100_000,
            this::weirReads,
            reading(IN_A_GROUP)),
        new Comparison(
            "RocketMQ source, loop given its queues",
            2_000,
            100_000,
            this::weirReads,
            reading(ASSIGNED)),
        new Comparison(
            "RocketMQ sink", 2_000, 100_000, checked(this::weirSends), checked(this::loopSends)));
  }

  @Override
  public void close() {
    server.close();
  }

  private long weirReads(int records, Stopwatch stopwatch) throws Exception {
    var settings =
        RocketMqSourceSettings.builder()
            .nameServers(server.nameServer())
            .topics(filledTopic(records))
            .group(newName())
            .untilEnd();
    OrderCounter counter = new OrderCounter(records);
    Pipelines.time(new RocketMqSource(settings.build()), counter, stopwatch);
    return counter.count();
  }

  private Contender reading(Joining joining) {
    return (records, stopwatch) -> consume(filledTopic(records), records, joining, stopwatch);
  }

  private long consume(String topic, int records, Joining joining, Stopwatch stopwatch)
      throws Exception {
    OrderCounter counter = new OrderCounter(records);
    stopwatch.time(
        () -> {
          DefaultLitePullConsumer consumer = new DefaultLitePullConsumer(newName());
          try {
            configure(consumer);
            joining.start(consumer, topic);
            drain(consumer, records, counter);
            stopwatch.stop();
          } finally {
            // The shutdown can take a second, which would leave time for few rounds.
            Thread.ofPlatform().daemon().start(consumer::shutdown);
          }
        });
    return counter.count();
  }

  private void configure(DefaultLitePullConsumer consumer) {
    consumer.setNamesrvAddr(server.nameServer());
    consumer.setConsumeFromWhere(ConsumeFromWhere.CONSUME_FROM_FIRST_OFFSET);
    consumer.setAutoCommit(false);
    consumer.setPullBatchSize(BATCH);
    // Its flow control would otherwise put the pulling threads to sleep.
    consumer.setPullThresholdForQueue(60_000);
    consumer.setPullThresholdForAll(Long.MAX_VALUE);
    consumer.setConsumeMaxSpan(60_000);
  }

  private static void drain(DefaultLitePullConsumer consumer, int records, OrderCounter counter)
      throws MQClientException {
    while (counter.count() < records) {
      var messages = consumer.poll(30_000);
      if (messages.isEmpty()) {
        return;
      }
      messages.forEach(message -> counter.add(Order.parse(message.getBody()).id()));
    }
    consumer.commit(consumer.assignment(), /* persist= */ true);
  }

  private void weirSends(String topic, int records, Stopwatch stopwatch) throws Exception {
    var settings = RocketMqSinkSettings.builder().nameServers(server.nameServer()).topic(topic);
    MemorySource source =
        Order.source(records)
            .onCommit(
                (_, nextOffset) -> {
                  if (nextOffset == records) {
                    stopwatch.stop();
                  }
                });
    Pipelines.time(source, new RocketMqSink(settings.build(), Json.linesWriter()), stopwatch);
  }

  private void loopSends(String topic, int records, Stopwatch stopwatch) throws Exception {
    List<byte[]> payloads = Order.payloads(records);
    stopwatch.time(
        () -> {
          DefaultMQProducer producer = new DefaultMQProducer(newName());
          try {
            produce(producer, topic, payloads);
            stopwatch.stop();
          } finally {
            producer.shutdown();
          }
        });
  }

  private void produce(DefaultMQProducer producer, String topic, List<byte[]> payloads)
      throws Exception {
    producer.setNamesrvAddr(server.nameServer());
    producer.setSendMsgTimeout(20_000);
    producer.start();
    for (int from = 0; from < payloads.size(); from += BATCH) {
      List<Message> batch = new ArrayList<>();
      for (byte[] payload : payloads.subList(from, Math.min(from + BATCH, payloads.size()))) {
        Order order = Order.parse(payload);
        Message message = new Message(topic, order.toJson());
        message.setKeys(Long.toString(order.id()));
        batch.add(message);
      }
      if (producer.send(batch).getSendStatus() != SendStatus.SEND_OK) {
        throw new IllegalStateException("A batch was not delivered");
      }
    }
  }

  private Contender checked(Sender sender) {
    return (records, stopwatch) -> {
      String topic = newTopic();
      sender.send(topic, records, stopwatch);
      return consume(topic, records, ASSIGNED, new Stopwatch());
    };
  }

  private String filledTopic(int records) throws Exception {
    String topic = filledTopics.get(records);
    if (topic == null) {
      topic = newTopic();
      loopSends(topic, records, new Stopwatch());
      server.awaitIndexed();
      filledTopics.put(records, topic);
    }
    return topic;
  }

  private String newTopic() {
    String topic = newName();
    server.createTopic(topic, QUEUES);
    return topic;
  }

  private static String newName() {
    return "orders-" + UUID.randomUUID();
  }
}
