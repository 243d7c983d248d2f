package dev.weir.mqtt;

import dev.weir.api.config.Connector;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.source.NothingToRead;
import java.nio.file.Path;

/** Subscribes at QoS 1 in a persistent session, and acknowledges a message once it is delivered. */
public final class MqttSource implements Source {
  /** The start of its description, by which a sink recognises an MQTT source. */
  static final String PREFIX = "mqtt:";

  private final MqttSourceSettings settings;

  @Connector("mqtt")
  public MqttSource(MqttSourceSettings settings) {
    this.settings = settings;
  }

  /** Lets the next run go on after {@code mqtt.session.lost}. For {@code Pipeline.prepareState}. */
  public static void acceptLostSession(Path stateDirectory) {
    new SessionFile(stateDirectory).acceptLoss();
  }

  /**
   * Only the first worker reads. With a session for each worker, lowering the number of threads
   * would abandon sessions and the messages in them.
   */
  @Override
  public SourceConnection connect(SourceContext context) {
    if (context.isPreview()) {
      // A check opens no reader, so it tests the connection here. A real run skips this, since the
      // broker may allow it no client id but its own.
      try (MqttConnection connection = new MqttConnection(settings)) {
        connection.connectWithoutSession(settings.clientId());
      }
    }
    return (worker, listener) ->
        worker == 0 ? new MqttReader(settings, context, listener) : new NothingToRead();
  }

  @Override
  public boolean isFinite() {
    return settings.untilIdle() != null;
  }

  @Override
  public boolean keepsState() {
    return true;
  }

  @Override
  public String resumesFrom() {
    return "what the broker holds for the session";
  }

  @Override
  public String description() {
    return PREFIX + String.join(",", settings.topics());
  }

  @Override
  public boolean reads(Sink sink) {
    return sink instanceof MqttSink writer
        && settings.address().equals(writer.settings.address())
        && settings.topics().stream()
            .anyMatch(filter -> TopicTemplate.isMatchedBy(writer.settings.topic(), filter));
  }
}
