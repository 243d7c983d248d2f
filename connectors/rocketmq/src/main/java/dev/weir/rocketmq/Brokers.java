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

/** One client's requests to brokers, which it names as the route does. None is ever repeated. */
final class Brokers implements AutoCloseable {
  static final String PRODUCER_GROUP = "weir";

  private final Routes routes;
  private final Links links;
  private final Duration timeout;

  Brokers(ClientSettings settings, Routes routes, Runnable onGroupChange) {
    this.routes = routes;
    this.links = new Links(settings, onGroupChange);
    this.timeout = settings.brokerTimeout();
  }

  /** A request that is all body. */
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

  Link.Call send(String broker, RemotingCommand request) {
    return sendAllowing(Duration.ZERO, broker, request);
  }

  /** For a request that the broker may hold back on purpose, for up to {@code hold}. */
  Link.Call sendAllowing(Duration hold, String broker, RemotingCommand request) {
    return links.to(routes.addressOf(broker)).send(request, timeout.plus(hold));
  }

  /** Sends a last request if the broker is connected. The result is done within {@code limit}. */
  CompletableFuture<?> sendIfConnected(String broker, RemotingCommand request, Duration limit) {
    Link link = links.ifOpen(routes.addressOf(broker));
    return link == null
        ? CompletableFuture.completedFuture(null)
        : link.send(request, limit).future().exceptionally(_ -> null);
  }

  /** Sends a request that is safe to repeat, and returns its reply if that is a success. */
  RemotingCommand call(String broker, RemotingCommand request, String resource) {
    return succeeded(broker, send(broker, request).await(), resource);
  }

  /** Passes on a successful reply to a request that is safe to repeat. */
  RemotingCommand succeeded(String broker, RemotingCommand reply, String resource) {
    if (reply.getCode() != ResponseCode.SUCCESS) {
      throw failure(broker, reply, RocketMqErrors.REQUEST_FAILED)
          .with(ErrorField.RESOURCE, resource);
    }
    return reply;
  }

  /** As {@link RocketMqErrors#of}, but tells apart the causes that share code 16. */
  WeirException failure(String broker, RemotingCommand reply, ErrorDescriptor otherwise) {
    if (reply.getCode() == ResponseCode.NO_PERMISSION) {
      requireLogin(broker);
    }
    return RocketMqErrors.of(reply, otherwise).with(ErrorField.SERVER, routes.addressOf(broker));
  }

  /** Sends a producer's heartbeat, which needs good credentials but no permission. */
  void requireLogin(String broker) {
    ProducerData producer = new ProducerData();
    producer.setGroupName(PRODUCER_GROUP);
    HeartbeatData heartbeat = new HeartbeatData();
    heartbeat.setClientID("weir-" + UUID.randomUUID());
    heartbeat.getProducerDataSet().add(producer);
    RemotingCommand reply = send(broker, request(RequestCode.HEART_BEAT, heartbeat)).await();
    if (reply.getCode() == ResponseCode.NO_PERMISSION) {
      String address = routes.addressOf(broker);
      // The next attempt connects anew, and so reads the secret anew.
      links.to(address).close();
      throw Errors.CREDENTIALS_INVALID
          .because("the broker wants another access_key and secret_key")
          .with(ErrorField.SERVER, address)
          .with(ErrorField.SERVER_CODE, reply.getCode());
    }
  }

  @Override
  public void close() {
    links.close();
  }
}
