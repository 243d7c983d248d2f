package dev.weir.mqtt;

import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5ConnAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5DisconnectException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5PubAckException;
import com.hivemq.client.mqtt.mqtt5.exceptions.Mqtt5SubAckException;
import com.hivemq.client.mqtt.mqtt5.message.Mqtt5ReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.connect.connack.Mqtt5ConnAckReasonCode;
import com.hivemq.client.mqtt.mqtt5.message.subscribe.suback.Mqtt5SubAckReasonCode;
import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.HttpFailures;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;

/** The MQTT connector's own error codes, and the code of each of a broker's answers. */
public final class MqttErrors implements ErrorCatalog {
  @Cause("The session expired, or the broker restarted without it, or a client cleared it.")
  public static final ErrorDescriptor SESSION_LOST =
      new ErrorDescriptor(
          "mqtt.session.lost",
          RecoveryHint.OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "The broker no longer has the session, so messages may be missing",
          "Check that the broker persists sessions, and session_expiry. A new session is collecting"
              + " messages. To go on with it, run once with --from-start, or set on_session_lost to"
              + " continue.");

  @Cause("Two processes have the same client_id, and a broker keeps only the later connection.")
  public static final ErrorDescriptor SESSION_TAKEN_OVER =
      new ErrorDescriptor(
          "mqtt.session.taken_over",
          RecoveryHint.OPERATOR_ACTION,
          Projection.WRONG_STATE,
          "Another client has connected with the same client id",
          "Give each process a client_id of its own. To share messages, give them the same group.");

  private static final int MAX_CAUSES = 10;

  /** The failure that the client's exception stands for. None blames a record. */
  static WeirException of(Throwable thrown) {
    return switch (thrown) {
      case Mqtt5ConnAckException e -> of(e.getMqttMessage().getReasonCode());
      case Mqtt5DisconnectException e -> of(e.getMqttMessage().getReasonCode());
      case Mqtt5PubAckException e -> of(e.getMqttMessage().getReasonCode());
      case Mqtt5SubAckException e -> of(e.getMqttMessage().getReasonCodes().getFirst());
      default -> ofTransport(thrown);
    };
  }

  /** A number means the same in every packet, and the client gives those of 3.1.1 as their like. */
  static WeirException of(Mqtt5ReasonCode code) {
    String reason = "the broker's reason code is " + code;
    WeirException failure =
        switch (code.getCode()) {
          case 0x84 ->
              Errors.VERSION_UNSUPPORTED.because(reason).with(ErrorField.SETTING, "version");
          case 0x85 ->
              Errors.CONFIGURATION_INVALID.because(reason).with(ErrorField.SETTING, "client_id");
          case 0x86, 0x8C -> Errors.CREDENTIALS_INVALID.because(reason);
          case 0x87 ->
              code instanceof Mqtt5ConnAckReasonCode
                  ? Errors.CREDENTIALS_INVALID.because(reason)
                  : Errors.PERMISSION_DENIED.because(reason);
          case 0x8A -> Errors.PERMISSION_DENIED.because(reason);
          case 0x89, 0x93, 0x96, 0x97, 0x9F -> Errors.QUEUE_SATURATED.because(reason);
          case 0x8E -> SESSION_TAKEN_OVER.because(reason);
          case 0x8F, 0x90 -> Errors.CONFIGURATION_INVALID.because(reason);
          case 0x95 ->
              Errors.REQUEST_TOO_LARGE
                  .because(reason)
                  .with(ErrorField.REMEDY, "Set max_message_size to the broker's limit.");
          case 0x9A, 0x9B, 0x9E, 0xA2 -> Errors.REQUEST_UNSUPPORTED.because(reason);
          // This is the only refusal of a subscription that version 3.1.1 has.
          default ->
              code == Mqtt5SubAckReasonCode.UNSPECIFIED_ERROR
                  ? Errors.PERMISSION_DENIED.because("the broker refuses the subscription")
                  : Errors.CONNECTION_FAILED.because(reason);
        };
    return failure.with(ErrorField.SERVER_CODE, code.getCode());
  }

  private static WeirException ofTransport(Throwable thrown) {
    WeirException failure = HttpFailures.of(thrown);
    boolean inHandshake =
        Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .anyMatch(SSLHandshakeException.class::isInstance);
    return inHandshake && failure.descriptor().equals(Errors.CONNECTION_FAILED)
        ? Errors.CREDENTIALS_INVALID
            .causedBy(thrown)
            .with(ErrorField.REASON, "the broker has refused the TLS handshake")
            .with(ErrorField.REMEDY, "Check whether it needs cert_file, and trusts that.")
        : failure;
  }
}
