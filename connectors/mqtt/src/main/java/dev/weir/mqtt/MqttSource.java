package dev.weir.mqtt;

import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.toolkit.source.NothingToRead;
import java.nio.file.Path;
import java.time.Duration;

/** Subscribes at QoS 1 in a persistent session, and acknowledges a message once it is delivered. */
public final class MqttSource implements Source {
  /** How its description begins, by which a sink knows its messages. */
  static final String PREFIX = "mqtt:";

  private final MqttSourceSettings settings;

  public MqttSource(MqttSourceSettings settings) {
    this.settings = settings;
  }

  /** Lets the next run go on after {@code mqtt.session.lost}. For {@code Pipeline.prepareState}. */
  public static void acceptLostSession(Path stateDirectory) {
    new SessionFile(stateDirectory).acceptLoss();
  }

  /**
   * One worker reads. A session for each would be left behind, with its messages, when the number
   * of threads is lowered.
   */
  @Override
  public SourceConnection connect(SourceContext context) {
    if (context.isPreview()) {
      // A check opens no reader. A run needs none, and may be allowed no client id but its own.
      try (Link link = Link.passing(settings, settings.clientId())) {
        link.connect(Duration.ZERO);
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
        && Address.of(settings.url()).equals(Address.of(writer.settings().url()))
        && settings.topics().stream()
            .anyMatch(filter -> TopicTemplate.isCovered(writer.settings().topic(), filter));
  }
}
