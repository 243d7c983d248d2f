package dev.weir.kafka;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/**
 * Detects the features of the kafka-clients on the class path, since an application may use another
 * version than Weir's. It tests for features, because vendors use their own version numbers.
 */
final class ClientVersion {
  /** Since 4.0. */
  static final boolean HAS_NEXT_OFFSETS =
      Arrays.stream(ConsumerRecords.class.getMethods())
          .anyMatch(method -> method.getName().equals("nextOffsets"));

  private static final String CLASS_SINCE_3_9 = "org.apache.kafka.clients.admin.RaftVoterEndpoint";

  private ClientVersion() {}

  /** Closes the consumer with the only timed method that all supported versions have. */
  @SuppressWarnings("deprecation")
  static void close(Consumer<?, ?> consumer, Duration timeout) {
    consumer.close(timeout);
  }

  static void requireSupported() {
    try {
      Class.forName(CLASS_SINCE_3_9, false, ConsumerRecords.class.getClassLoader());
    } catch (ClassNotFoundException _) {
      throw Errors.VERSION_UNSUPPORTED
          .because("the library kafka-clients on the class path is older than 3.9")
          .with(
              ErrorField.REMEDY,
              "Depend on org.apache.kafka:kafka-clients 3.9 or later. With Spring Boot, set the"
                  + " build's property kafka.version.");
    }
  }
}
