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
import io.netty.handler.codec.mqtt.MqttReasonCodes.Disconnect;
import java.util.stream.Stream;

/** The MQTT connector's own error codes, and the translation of a broker's reason codes. */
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

  /** The failure for a reason code of version 5, which means the same in every kind of packet. */
  static WeirException of(int code) {
    return switch (code) {
      case 0x84 -> because(Errors.VERSION_UNSUPPORTED, code).with(ErrorField.SETTING, "version");
      case 0x85 ->
          because(Errors.CONFIGURATION_INVALID, code).with(ErrorField.SETTING, "client_id");
      case 0x86, 0x8C -> because(Errors.CREDENTIALS_INVALID, code);
      case 0x87, 0x8A -> because(Errors.PERMISSION_DENIED, code);
      case 0x89, 0x93, 0x96, 0x97, 0x9F -> because(Errors.QUEUE_SATURATED, code);
      case 0x8E -> because(SESSION_TAKEN_OVER, code);
      case 0x8F, 0x90 -> because(Errors.CONFIGURATION_INVALID, code);
      case 0x95 ->
          because(Errors.REQUEST_TOO_LARGE, code)
              .with(ErrorField.REMEDY, "Set max_message_size to the broker's limit.");
      case 0x9A, 0x9B, 0x9E, 0xA2 -> because(Errors.REQUEST_UNSUPPORTED, code);
      default -> because(Errors.CONNECTION_FAILED, code);
    };
  }

  /** The codes 1 to 5 are those of version 3.1.1. "Not authorized" here means a refused login. */
  static WeirException ofConnAck(int code) {
    return switch (code) {
      case 1 -> of(0x84);
      case 2 -> of(0x85);
      case 3 -> of(0x88);
      case 4 -> of(0x86);
      case 5, 0x87 -> because(Errors.CREDENTIALS_INVALID, 0x87);
      default -> of(code);
    };
  }

  /** Code 0 grants QoS 0. Version 3.1.1 refuses with 0x80 only, whatever the cause. */
  static WeirException ofSubAck(int code) {
    return switch (code) {
      case 0 -> Errors.REQUEST_UNSUPPORTED.because("the broker grants only QoS 0");
      case 0x80 ->
          Errors.PERMISSION_DENIED
              .because("the broker refuses the subscription")
              .with(ErrorField.SERVER_CODE, code);
      default -> of(code);
    };
  }

  static WeirException ofNetwork(Throwable thrown) {
    return NetworkFailure.find(thrown).orElse(null) == NetworkFailure.TLS_HANDSHAKE
        ? Errors.CREDENTIALS_INVALID
            .causedBy(thrown)
            .with(ErrorField.REASON, "the broker has refused the TLS handshake")
            .with(ErrorField.REMEDY, "Check whether it needs cert_file, and trusts that.")
        : NetworkFailure.translateConnecting(thrown);
  }

  static WeirException because(ErrorDescriptor descriptor, int code) {
    String name =
        switch (code) {
          case 0x84 -> "UNSUPPORTED_PROTOCOL_VERSION";
          case 0x85 -> "CLIENT_IDENTIFIER_NOT_VALID";
          case 0x86 -> "BAD_USER_NAME_OR_PASSWORD";
          case 0x88 -> "SERVER_UNAVAILABLE";
          case 0x8A -> "BANNED";
          case 0x8C -> "BAD_AUTHENTICATION_METHOD";
          // A DISCONNECT can have nearly all other codes.
          default ->
              Stream.of(Disconnect.values())
                  .filter(known -> known.byteValue() == (byte) code)
                  .findFirst()
                  .map(Enum::name)
                  .orElse(Integer.toString(code));
        };
    return descriptor
        .because("the broker's reason code is " + name)
        .with(ErrorField.SERVER_CODE, code);
  }
}
