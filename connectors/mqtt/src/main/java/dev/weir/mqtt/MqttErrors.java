package dev.weir.mqtt;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttReasonCodes.Disconnect;
import io.netty.handler.codec.mqtt.MqttReasonCodes.PubAck;
import io.netty.handler.codec.mqtt.MqttReasonCodes.SubAck;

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

  /** The failure that a refused CONNECT stands for. Version 3.1.1 has numbers of its own for it. */
  static WeirException of(MqttConnectReturnCode code) {
    return switch (code.byteValue() & 0xFF) {
      case 1, 0x84 -> of(0x84, "UNSUPPORTED_PROTOCOL_VERSION");
      case 2, 0x85 -> of(0x85, "CLIENT_IDENTIFIER_NOT_VALID");
      case 3, 0x88 -> of(0x88, "SERVER_UNAVAILABLE");
      case 4, 0x86 -> of(0x86, "BAD_USER_NAME_OR_PASSWORD");
      case 5, 0x87 -> because(Errors.CREDENTIALS_INVALID, 0x87, "NOT_AUTHORIZED");
      default -> of(code.byteValue() & 0xFF, code.name().replace("CONNECTION_REFUSED_", ""));
    };
  }

  static WeirException of(PubAck code) {
    return of(code.byteValue() & 0xFF, code.name());
  }

  static WeirException of(Disconnect code) {
    return of(code.byteValue() & 0xFF, code.name());
  }

  /** Version 3.1.1 has only one refusal of a subscription, which is UNSPECIFIED_ERROR in 5. */
  static WeirException of(SubAck code) {
    return code == SubAck.UNSPECIFIED_ERROR
        ? Errors.PERMISSION_DENIED
            .because("the broker refuses the subscription")
            .with(ErrorField.SERVER_CODE, 0x80)
        : of(code.byteValue() & 0xFF, code.name());
  }

  /** A refusal that is the fault of one row. No other failure here is. */
  static WeirException rowRejected(PubAck code) {
    return because(Errors.SINK_REJECTED, code.byteValue() & 0xFF, code.name());
  }

  static WeirException ofNetwork(Throwable thrown) {
    return NetworkFailure.find(thrown).orElse(null) == NetworkFailure.TLS_HANDSHAKE
        ? Errors.CREDENTIALS_INVALID
            .causedBy(thrown)
            .with(ErrorField.REASON, "the broker has refused the TLS handshake")
            .with(ErrorField.REMEDY, "Check whether it needs cert_file, and trusts that.")
        : NetworkFailure.translateConnecting(thrown);
  }

  /** In version 5, a number means the same in every kind of packet. */
  private static WeirException of(int number, String name) {
    return switch (number) {
      case 0x84 ->
          because(Errors.VERSION_UNSUPPORTED, number, name).with(ErrorField.SETTING, "version");
      case 0x85 ->
          because(Errors.CONFIGURATION_INVALID, number, name).with(ErrorField.SETTING, "client_id");
      case 0x86, 0x8C -> because(Errors.CREDENTIALS_INVALID, number, name);
      case 0x87, 0x8A -> because(Errors.PERMISSION_DENIED, number, name);
      case 0x89, 0x93, 0x96, 0x97, 0x9F -> because(Errors.QUEUE_SATURATED, number, name);
      case 0x8E -> because(SESSION_TAKEN_OVER, number, name);
      case 0x8F, 0x90 -> because(Errors.CONFIGURATION_INVALID, number, name);
      case 0x95 ->
          because(Errors.REQUEST_TOO_LARGE, number, name)
              .with(ErrorField.REMEDY, "Set max_message_size to the broker's limit.");
      case 0x9A, 0x9B, 0x9E, 0xA2 -> because(Errors.REQUEST_UNSUPPORTED, number, name);
      default -> because(Errors.CONNECTION_FAILED, number, name);
    };
  }

  private static WeirException because(ErrorDescriptor descriptor, int number, String name) {
    return descriptor
        .because("the broker's reason code is " + name)
        .with(ErrorField.SERVER_CODE, number);
  }
}
