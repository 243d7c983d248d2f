package dev.weir.rocketmq;

import static java.util.Objects.requireNonNullElse;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.rocketmq.common.MixAll;
import org.apache.rocketmq.common.constant.PermName;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.route.BrokerData;
import org.apache.rocketmq.remoting.protocol.route.QueueData;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;

/**
 * The brokers and queues of some topics at one moment. Brokers whose master is down are left out.
 *
 * @param masters each broker's name, in order, and its master's address
 * @param readable in the order that every client of a group uses
 */
record TopicRoute(
    SortedMap<String, String> masters, List<MessageQueue> readable, List<MessageQueue> writable) {

  static TopicRoute of(Map<String, TopicRouteData> topics) {
    SortedMap<String, String> masters = new TreeMap<>();
    SortedSet<MessageQueue> readable = new TreeSet<>();
    SortedSet<MessageQueue> writable = new TreeSet<>();
    topics.forEach(
        (topic, data) -> {
          Map<String, String> own = mastersOf(topic, data);
          masters.putAll(own);
          for (QueueData queues : data.getQueueDatas()) {
            String broker = queues.getBrokerName();
            if (own.containsKey(broker) && PermName.isReadable(queues.getPerm())) {
              readable.addAll(numbered(topic, broker, queues.getReadQueueNums()));
            }
            if (own.containsKey(broker) && PermName.isWriteable(queues.getPerm())) {
              writable.addAll(numbered(topic, broker, queues.getWriteQueueNums()));
            }
          }
        });
    return new TopicRoute(masters, List.copyOf(readable), List.copyOf(writable));
  }

  /** Throws unless the route still has the broker of each of these queues. */
  void requireBrokersOf(Collection<MessageQueue> queues) {
    for (MessageQueue queue : queues) {
      if (!masters.containsKey(queue.getBrokerName())) {
        throw Errors.CONNECTION_FAILED
            .because("the name server has lost a broker that this run needs")
            .with(ErrorField.SERVER, queue.getBrokerName());
      }
    }
  }

  private static Map<String, String> mastersOf(String topic, TopicRouteData data) {
    if (!requireNonNullElse(data.getTopicQueueMappingByBroker(), Map.of()).isEmpty()) {
      throw Errors.REQUEST_UNSUPPORTED
          .because("static topics are not supported")
          .with(ErrorField.RESOURCE, topic);
    }
    Map<String, String> masters = new HashMap<>();
    for (BrokerData broker : data.getBrokerDatas()) {
      String address = broker.getBrokerAddrs().get(MixAll.MASTER_ID);
      if (address != null) {
        masters.put(broker.getBrokerName(), address);
      }
    }
    if (masters.isEmpty()) {
      throw Errors.NOT_LEADER
          .because("none of the topic's brokers has a master")
          .with(ErrorField.RESOURCE, topic);
    }
    return masters;
  }

  private static List<MessageQueue> numbered(String topic, String broker, int count) {
    return IntStream.range(0, count).mapToObj(id -> new MessageQueue(topic, broker, id)).toList();
  }
}
