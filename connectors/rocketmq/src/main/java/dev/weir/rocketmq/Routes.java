package dev.weir.rocketmq;

import static java.lang.System.Logger.Level.DEBUG;
import static java.lang.System.Logger.Level.WARNING;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.FailureClass;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RemotingSerializable;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.header.namesrv.GetRouteInfoRequestHeader;
import org.apache.rocketmq.remoting.protocol.route.TopicRouteData;
import org.jspecify.annotations.Nullable;

/** Asks the name servers of the settings, and no others, where some topics are. Thread-safe. */
final class Routes implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Routes.class.getName());

  private final List<String> nameServers;
  private final List<String> topics;
  private final Duration timeout;
  private final Links links;

  /** Keeps the brokers that have left the route, for the requests that are still owed to them. */
  private final Map<String, String> addresses = new ConcurrentHashMap<>();

  private volatile @Nullable Route route;
  private volatile int preferred;
  private volatile boolean refreshing;
  private volatile long askedNanos;

  Routes(ClientSettings settings, List<String> topics) {
    this.nameServers = ClientSettings.addresses(settings.nameServers());
    this.topics = topics;
    this.timeout = settings.brokerTimeout();
    this.links = new Links(settings, () -> {});
  }

  /** Asks now. Each name server gets one try, starting with the one that answered last. */
  Route refresh() {
    askedNanos = System.nanoTime();
    int first = preferred;
    for (int tried = 1; ; tried++) {
      int index = (first + tried - 1) % nameServers.size();
      try {
        Route found = ask(nameServers.get(index));
        preferred = index;
        return adopt(found);
      } catch (WeirException e) {
        if (tried == nameServers.size() || e.failureClass() != FailureClass.RETRYABLE) {
          throw e;
        }
      }
    }
  }

  /** Asks now, and makes do with the last answer if there is no new one. Brokers then decide. */
  Route refreshIfPossible() {
    try {
      return refresh();
    } catch (WeirException e) {
      LOG.log(DEBUG, "The last route stays in use: {0}", e.getMessage());
      return current();
    }
  }

  /**
   * The last answer. An old one is renewed in the background, so data flows without a name server.
   */
  synchronized Route current() {
    if (!refreshing && System.nanoTime() - askedNanos > timeout.toNanos() / 2) {
      refreshing = true;
      Thread.ofVirtual().name("weir-rocketmq-route").start(this::refreshInBackground);
    }
    return requireNonNull(route, "Nobody has asked for the route");
  }

  String addressOf(String broker) {
    return requireNonNull(addresses.get(broker), "The broker was never in the route");
  }

  @Override
  public void close() {
    links.close();
  }

  private void refreshInBackground() {
    try {
      refreshIfPossible();
    } finally {
      refreshing = false;
    }
  }

  private Route adopt(Route found) {
    Route before = route;
    addresses.putAll(found.masters());
    route = found;
    if (before != null) {
      before.masters().keySet().stream()
          .filter(broker -> !found.masters().containsKey(broker))
          .forEach(broker -> LOG.log(WARNING, "The broker {0} has left {1}", broker, topics));
    }
    return found;
  }

  private Route ask(String nameServer) {
    Map<String, TopicRouteData> found = new HashMap<>();
    for (String topic : topics) {
      GetRouteInfoRequestHeader header = new GetRouteInfoRequestHeader();
      header.setTopic(topic);
      RemotingCommand request =
          RemotingCommand.createRequestCommand(RequestCode.GET_ROUTEINFO_BY_TOPIC, header);
      RemotingCommand reply = links.to(nameServer).send(request, timeout).await();
      if (reply.getCode() != ResponseCode.SUCCESS) {
        throw RocketMqErrors.of(reply, RocketMqErrors.REQUEST_FAILED)
            .with(ErrorField.SERVER, nameServer)
            .with(ErrorField.RESOURCE, topic);
      }
      found.put(topic, RemotingSerializable.decode(reply.getBody(), TopicRouteData.class));
    }
    return Route.of(found);
  }
}
