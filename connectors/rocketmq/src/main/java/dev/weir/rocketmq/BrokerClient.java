package dev.weir.rocketmq;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.rocketmq.common.message.MessageQueue;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.RemotingSerializable;
import org.apache.rocketmq.remoting.protocol.RequestCode;
import org.apache.rocketmq.remoting.protocol.ResponseCode;
import org.apache.rocketmq.remoting.protocol.heartbeat.HeartbeatData;
import org.apache.rocketmq.remoting.protocol.heartbeat.ProducerData;
import org.apache.rocketmq.remoting.rpc.TopicQueueRequestHeader;

/** Sends one client's requests to brokers, addressed by their names. It never repeats a request. */
final class BrokerClient implements AutoCloseable {
  static final String PRODUCER_GROUP = "weir";

  private final NameServerClient nameServers;
  private final RemotingConnections connections;
  private final Duration timeout;

  BrokerClient(RocketMqClientSettings settings, NameServerClient nameServers) {
    this(settings, nameServers, () -> {});
  }

  BrokerClient(
      RocketMqClientSettings settings, NameServerClient nameServers, Runnable onGroupChange) {
    this.nameServers = nameServers;
    this.connections = new RemotingConnections(settings, onGroupChange);
    this.timeout = settings.brokerTimeout();
  }

  /** A request with a body and no header. */
  static RemotingCommand request(int code, RemotingSerializable body) {
    RemotingCommand request = RemotingCommand.createRequestCommand(code, null);
    request.setBody(body.encode());
    return request;
  }

  /** A request about one queue. */
  static RemotingCommand request(int code, TopicQueueRequestHeader header, MessageQueue queue) {
    header.setTopic(queue.getTopic());
    header.setBrokerName(queue.getBrokerName());
    header.setQueueId(queue.getQueueId());
    return RemotingCommand.createRequestCommand(code, header);
  }

  /** Sends a request and returns its reply, whatever its code. */
  RemotingCommand exchange(String broker, RemotingCommand request) {
    return RemotingConnection.await(send(broker, request, Duration.ZERO));
  }

  /** {@code maxHold} is how long the broker may hold the request on purpose, as in a long poll. */
  CompletableFuture<RemotingCommand> send(
      String broker, RemotingCommand request, Duration maxHold) {
    return connections.to(nameServers.addressOf(broker)).send(request, timeout.plus(maxHold));
  }

  /** Sends a request only if the broker is connected. The result never fails, and ends in time. */
  CompletableFuture<?> sendIfConnected(String broker, RemotingCommand request, Duration limit) {
    RemotingConnection connection = connections.ifOpen(nameServers.addressOf(broker));
    return connection == null
        ? CompletableFuture.completedFuture(null)
        : connection.send(request, limit).exceptionally(_ -> null);
  }

  /** Returns the reply to a request that is safe to repeat, or throws if it is no success. */
  RemotingCommand requireSuccess(String broker, RemotingCommand reply, String resource) {
    if (reply.getCode() != ResponseCode.SUCCESS) {
      throw failure(broker, reply, RocketMqErrors.REQUEST_FAILED)
          .with(ErrorField.RESOURCE, resource);
    }
    return reply;
  }

  /** As {@link RocketMqErrors#of}, but tells a wrong login from a missing permission. */
  WeirException failure(String broker, RemotingCommand reply, ErrorDescriptor otherwise) {
    if (reply.getCode() == ResponseCode.NO_PERMISSION) {
      requireLogin(broker);
    }
    return RocketMqErrors.of(reply, otherwise)
        .with(ErrorField.SERVER, nameServers.addressOf(broker));
  }

  /** Sends a producer's heartbeat, which needs good credentials but no permission. */
  void requireLogin(String broker) {
    ProducerData producer = new ProducerData();
    producer.setGroupName(PRODUCER_GROUP);
    HeartbeatData heartbeat = new HeartbeatData();
    heartbeat.setClientID("weir-" + UUID.randomUUID());
    heartbeat.getProducerDataSet().add(producer);
    RemotingCommand reply = exchange(broker, request(RequestCode.HEART_BEAT, heartbeat));
    if (reply.getCode() == ResponseCode.NO_PERMISSION) {
      String address = nameServers.addressOf(broker);
      // The next attempt connects anew, and so reads the secret anew.
      connections.to(address).close();
      throw Errors.CREDENTIALS_INVALID
          .because("the broker wants another access_key and secret_key")
          .with(ErrorField.SERVER, address)
          .with(ErrorField.SERVER_CODE, reply.getCode());
    }
  }

  @Override
  public void close() {
    connections.close();
  }
}
