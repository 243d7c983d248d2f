package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;
import static org.apache.rocketmq.remoting.protocol.RemotingCommand.createRequestCommand;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.remoting.protocol.RemotingSerializable;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.namesrv.GetRouteInfoRequestHeader;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;
import org.jspecify.annotations.Nullable;

/** Fetches the route of some topics from the name servers, and caches it. Thread-safe. */
final class NameServerClient implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.weir.rocketmq");

  private final List<String> nameServers;
  private final List<String> topics;
  private final Duration timeout;
  private final RemotingConnections connections;

  /** Keeps the brokers that have left the route, since commits and unlocks may still go to them. */
  private final Map<String, String> addresses = new ConcurrentHashMap<>();

  private volatile @Nullable TopicRoute route;
  private volatile int preferred;
  private @Nullable Thread refresher;
  private volatile long refreshedNanos;

  NameServerClient(RocketMqClientSettings settings, List<String> topics) {
    this.nameServers = RocketMqClientSettings.addresses(settings.nameServers());
    this.topics = topics;
    this.timeout = settings.brokerTimeout();
    this.connections = new RemotingConnections(settings, () -> {});
  }

  /** Fetches the route. Tries each name server once, starting with the one that answered last. */
  TopicRoute refresh() {
    refreshedNanos = System.nanoTime();
    int first = preferred;
    for (int tried = 1; ; tried++) {
      int index = (first + tried - 1) % nameServers.size();
      try {
        TopicRoute fetched = fetch(nameServers.get(index));
        preferred = index;
        return update(fetched);
      } catch (WeirException e) {
        if (tried == nameServers.size() || e.failureClass() != FailureClass.RETRYABLE) {
          throw e;
        }
      }
    }
  }

  /** As {@link #refresh}, but returns the cached route if that fails: the brokers may be up. */
  TopicRoute refreshIfPossible() {
    try {
      return refresh();
    } catch (WeirException e) {
      LOG.log(DEBUG, "The last route stays in use: {0}", e.getMessage());
      return current();
    }
  }

  /** The cached route. An old one is refreshed in the background, so no caller waits for that. */
  synchronized TopicRoute current() {
    boolean isStale = System.nanoTime() - refreshedNanos > timeout.toNanos() / 2;
    if (isStale && (refresher == null || !refresher.isAlive())) {
      refresher = Thread.ofVirtual().name("weir-rocketmq-route").start(this::refreshIfPossible);
    }
    return requireNonNull(route, "The route was never fetched");
  }

  String addressOf(String broker) {
    return requireNonNull(addresses.get(broker), "The broker was never in the route");
  }

  @Override
  public void close() {
    connections.close();
  }

  private TopicRoute update(TopicRoute fetched) {
    TopicRoute before = route;
    addresses.putAll(fetched.masters());
    route = fetched;
    if (before != null) {
      before.masters().keySet().stream()
          .filter(broker -> !fetched.masters().containsKey(broker))
          .forEach(broker -> LOG.log(WARNING, "The broker {0} has left {1}", broker, topics));
    }
    return fetched;
  }

  private TopicRoute fetch(String nameServer) {
    Map<String, TopicRouteData> fetched = new HashMap<>();
    for (String topic : topics) {
      GetRouteInfoRequestHeader header = new GetRouteInfoRequestHeader();
      header.setTopic(topic);
      var request = createRequestCommand(RequestCode.GET_ROUTEINFO_BY_TOPIC, header);
      var reply = RemotingConnection.await(connections.to(nameServer).send(request, timeout));
      if (reply.getCode() != ResponseCode.SUCCESS) {
        throw RocketMqErrors.of(reply, RocketMqErrors.REQUEST_FAILED)
            .with(ErrorField.SERVER, nameServer)
            .with(ErrorField.RESOURCE, topic);
      }
      fetched.put(topic, RemotingSerializable.decode(reply.getBody(), TopicRouteData.class));
    }
    return TopicRoute.of(fetched);
  }
}
