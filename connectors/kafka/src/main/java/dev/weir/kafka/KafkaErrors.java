package dev.weir.kafka;

import static dev.weir.toolkit.net.NetworkFailure.UNTRUSTED_CERTIFICATE;
import static java.util.stream.Collectors.joining;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.net.NetworkFailure;
import java.util.List;
import java.util.Objects;
import javax.security.auth.login.LoginException;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.InvalidSessionTimeoutException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnsupportedAssignorException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** The Kafka connector's own error codes, and the code of each of the client's exceptions. */
public final class KafkaErrors implements ErrorCatalog {
  @Cause("The group's offset lies outside what the partition now holds, or has expired.")
  public static final ErrorDescriptor OFFSET_GONE =
      new ErrorDescriptor(
          "kafka.offset.gone",
          RecoveryHint.OPERATOR_ACTION,
          Projection.DATA_LOSS,
          "The next offset to read is no longer in its partition",
          "Retention removed unread records, or the topic was truncated or made anew. To go on"
              + " with what is left, set on_offset_gone to earliest, or reset the group's offsets.");

  @Cause("One side does not trust the other's certificate, or they share no protocol version.")
  public static final ErrorDescriptor TLS_FAILED =
      new ErrorDescriptor(
          "kafka.tls.failed",
          RecoveryHint.REFRESH_CREDENTIALS,
          Projection.UNAUTHENTICATED,
          "The TLS handshake with the broker failed",
          "Check the trust store, the broker's name in its certificate, and the client's own"
              + " certificate if the broker asks for one.");

  @Cause("The client threw an error whose meaning the connector does not know.")
  public static final ErrorDescriptor CLIENT_FAILED =
      new ErrorDescriptor(
          "kafka.client.failed",
          RecoveryHint.BACKOFF,
          Projection.UNAVAILABLE,
          "The Kafka client failed",
          "Look at the broker's log, and at the client's.");

  @Cause("kafka.client.failed came again and again, with no success in between.")
  public static final ErrorDescriptor CLIENT_KEEPS_FAILING =
      new ErrorDescriptor(
          "kafka.client.keeps_failing",
          RecoveryHint.OPERATOR_ACTION,
          Projection.INTERNAL,
          "The Kafka client keeps failing, for no known reason",
          "Look at the broker's log, and at the client's.");

  /** Gives a failure the code of the first exception in its chain that has one. */
  static WeirException translate(Throwable failure, KafkaClientSettings settings) {
    return NetworkFailure.causes(failure)
        .map(KafkaErrors::recognise)
        .filter(Objects::nonNull)
        .findFirst()
        .orElseGet(() -> CLIENT_FAILED.causedBy(failure))
        .with(ErrorField.SERVER, settings.brokers());
  }

  /** As {@link #translate}, naming a sink's topic. */
  static WeirException ofTopic(Throwable failure, KafkaSinkSettings settings) {
    return translate(failure, settings).with(ErrorField.RESOURCE, settings.topic());
  }

  /**
   * Translates a failure to create a client. It keeps neither cause nor message, because the client
   * quotes the properties that it cannot parse, including passwords.
   */
  static WeirException refusedProperties(KafkaException failure) {
    List<Throwable> causes = NetworkFailure.causes(failure).toList();
    String classes =
        causes.stream().map(cause -> cause.getClass().getName()).collect(joining(", caused by "));
    if (causes.stream().anyMatch(LoginException.class::isInstance)) {
      // Kerberos and OAuth log in here, so in a running pipeline this can be an outage.
      return Errors.CREDENTIALS_INVALID
          .because("the login of sasl.jaas.config failed")
          .with(ErrorField.DETAIL, classes);
    }
    return Errors.CONFIGURATION_INVALID
        .because("the Kafka client cannot start with these properties")
        .with(ErrorField.SETTING, "properties")
        .with(
            ErrorField.REMEDY,
            "Check the key and trust stores and their passwords, the syntax of sasl.jaas.config,"
                + " and that each property belongs to the group protocol in use.")
        .with(ErrorField.DETAIL, classes);
  }

  private static @Nullable WeirException recognise(Throwable cause) {
    return switch (cause) {
      case WeirException coded -> coded;
      case SslAuthenticationException _ ->
          TLS_FAILED
              .causedBy(cause)
              .with(
                  ErrorField.REASON,
                  UNTRUSTED_CERTIFICATE.isIn(cause) ? UNTRUSTED_CERTIFICATE.reason() : null);
      case AuthenticationException _ -> Errors.CREDENTIALS_INVALID.causedBy(cause);
      case TopicAuthorizationException denied ->
          denied(cause, "topic " + String.join(", ", denied.unauthorizedTopics()));
      case GroupAuthorizationException denied -> denied(cause, "group " + denied.groupId());
      case AuthorizationException _ -> Errors.PERMISSION_DENIED.causedBy(cause);
      case UnknownTopicOrPartitionException _ -> Errors.NOT_FOUND.causedBy(cause);
      case UnsupportedVersionException _ -> Errors.VERSION_UNSUPPORTED.causedBy(cause);
      case InvalidTopicException _ -> invalid(cause, "topics", "the broker refuses the name");
      case InvalidRecordException _ ->
          invalid(
              cause, "key", "the topic refuses the messages, as a compacted one does without keys");
      case InvalidSessionTimeoutException _ ->
          invalid(cause, "properties.session.timeout.ms", "is outside the broker's limits");
      case FencedInstanceIdException _ ->
          invalid(cause, "properties.group.instance.id", "another process has the same id");
      case InconsistentGroupProtocolException _, UnsupportedAssignorException _ ->
          invalid(cause, "properties", "the group or the broker does not have this assignor");
      case NotEnoughReplicasException _ ->
          unreachable(cause, "the topic has fewer replicas in sync than min.insync.replicas");
      case RetriableException _ -> unreachable(cause, "a broker does not answer");
      // By name, because older clients lack the class.
      case KafkaException e when e.getClass().getName().endsWith(".BootstrapResolutionException") ->
          unreachable(cause, "no broker's name resolves");
      // The client takes the first bytes of any answer for its length, and allocates that much.
      case OutOfMemoryError _ ->
          unreachable(cause, "the answer is too large, as when it is really TLS or HTTP");
      default -> null;
    };
  }

  private static WeirException unreachable(Throwable cause, String reason) {
    return Errors.CONNECTION_FAILED
        .causedBy(cause)
        .with(ErrorField.REASON, reason)
        .with(
            ErrorField.REMEDY,
            "Check that the brokers are running, that the addresses which they advertise can be"
                + " reached, and that security.protocol is the listener's.");
  }

  private static WeirException denied(Throwable cause, String resource) {
    return Errors.PERMISSION_DENIED.causedBy(cause).with(ErrorField.RESOURCE, resource);
  }

  private static WeirException invalid(Throwable cause, String setting, String reason) {
    return Errors.CONFIGURATION_INVALID
        .causedBy(cause)
        .with(ErrorField.SETTING, setting)
        .with(ErrorField.REASON, reason);
  }
}
