package dev.weir.rocketmq;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import org.apache.rocketmq.remoting.protocol.RemotingCommand;
import org.apache.rocketmq.remoting.protocol.ResponseCode;

/** The RocketMQ connector's own error codes, and the translation of a server's reply codes. */
public final class RocketMqErrors implements ErrorCatalog {
  @Cause("The group's offset lies outside what the queue now holds, or the brokers have lost it.")
  public static final ErrorDescriptor OFFSET_ILLEGAL =
      new ErrorDescriptor(
          "rocketmq.offset.illegal",
          RecoveryHint.OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "The next offset to read is not in its queue",
          "Retention removed unread messages, or the queue was cut short or made anew. To go on"
              + " with what is left, set on_offset_gone to earliest, or reset the group's offsets.");

  @Cause("The broker's flush to disk or to a slave timed out, or it has no slave.")
  public static final ErrorDescriptor SEND_UNCERTAIN =
      new ErrorDescriptor(
          "rocketmq.send.uncertain",
          RecoveryHint.BACKOFF,
          Projection.TIMEOUT,
          "The broker has the messages, but has not made them durable",
          "Check the broker's disk and its slaves. The messages are sent again with the same keys.");

  @Cause(
      "The broker answered a write with a general error, or with a code that the connector"
          + " does not know.")
  public static final ErrorDescriptor SEND_FAILED =
      new ErrorDescriptor(
          "rocketmq.send.failed",
          RecoveryHint.OPERATOR_ACTION,
          Projection.INTERNAL,
          "The broker failed a write, with a code that does not say whether to repeat it",
          "Look at the broker's log. Check that max_message_size is not above its maxMessageSize.");

  @Cause(
      "A name server or broker answered a read with a general error, or with a reply that"
          + " cannot be understood.")
  public static final ErrorDescriptor REQUEST_FAILED =
      new ErrorDescriptor(
          "rocketmq.request.failed",
          RecoveryHint.BACKOFF,
          Projection.UNAVAILABLE,
          "The server failed a request that is safe to repeat",
          "Look at the server's log.");

  /**
   * A broker with too few replicas refuses a write before it stores anything, with code 1 and this
   * remark. If the wording ever changes, the pipeline stops, which is safe.
   */
  private static final String TOO_FEW_REPLICAS = "in-sync replicas not enough";

  /**
   * The failure for a reply. It is never a record error.
   *
   * @param otherwise for codes that have many causes, such as 1, or that are not known here
   */
  static WeirException of(RemotingCommand reply, ErrorDescriptor otherwise) {
    WeirException failure =
        switch (reply.getCode()) {
          case ResponseCode.FLUSH_DISK_TIMEOUT -> SEND_UNCERTAIN.because("FLUSH_DISK_TIMEOUT");
          case ResponseCode.FLUSH_SLAVE_TIMEOUT -> SEND_UNCERTAIN.because("FLUSH_SLAVE_TIMEOUT");
          case ResponseCode.SLAVE_NOT_AVAILABLE -> SEND_UNCERTAIN.because("SLAVE_NOT_AVAILABLE");
          case ResponseCode.SYSTEM_BUSY, ResponseCode.FLOW_CONTROL ->
              Errors.QUEUE_SATURATED.because("the broker is busy");
          case ResponseCode.SERVICE_NOT_AVAILABLE, ResponseCode.GO_AWAY ->
              Errors.CONNECTION_FAILED.because(
                  "the broker is stopping, has become a slave, or has a full disk");
          case ResponseCode.NOT_LEADER_FOR_QUEUE, ResponseCode.CONTROLLER_NOT_LEADER ->
              Errors.NOT_LEADER.because("the queue has another leader");
          case ResponseCode.TOPIC_NOT_EXIST ->
              Errors.NOT_FOUND.because("no running broker has this topic");
          case ResponseCode.SUBSCRIPTION_GROUP_NOT_EXIST -> noSuchGroup();
          // The settings have checked the names, so the invalid parameter is the queue's number.
          case ResponseCode.INVALID_PARAMETER ->
              Errors.NOT_FOUND.because("the broker does not have this queue");
          case ResponseCode.NO_PERMISSION ->
              Errors.PERMISSION_DENIED.because("the ACL, the topic or the group forbids it");
          case ResponseCode.REQUEST_CODE_NOT_SUPPORTED ->
              Errors.REQUEST_UNSUPPORTED.because(
                  "the server does not know the request, as when name_servers names a broker");
          case ResponseCode.VERSION_NOT_SUPPORTED ->
              Errors.VERSION_UNSUPPORTED.because("the server refuses this client's version");
          default ->
              reply.getCode() == ResponseCode.SYSTEM_ERROR
                      && TOO_FEW_REPLICAS.equals(reply.getRemark())
                  ? Errors.CONNECTION_FAILED.because("the broker has too few replicas in sync")
                  : otherwise.because("the server answered with code " + reply.getCode());
        };
    return failure
        .with(ErrorField.SERVER_CODE, reply.getCode())
        .with(ErrorField.MESSAGE, reply.getRemark());
  }

  static WeirException noSuchGroup() {
    return Errors.NOT_FOUND
        .because("the broker does not have the consumer group, or takes no pull consumers")
        .with(ErrorField.SETTING, "group");
  }
}
