package dev.weir.kafka;

import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import dev.weir.kafka.KafkaSourceSettings.Until;
import java.util.Objects;

/** Reads Kafka topics as a member of a consumer group. Each partition is a lane. */
public final class KafkaSource implements Source {
  private final KafkaSourceSettings settings;

  public KafkaSource(KafkaSourceSettings settings) {
    this.settings = settings;
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    return KafkaConnection.open(settings, context);
  }

  @Override
  public boolean isFinite() {
    return settings.until() == Until.END;
  }

  @Override
  public String description() {
    return "kafka:"
        + Objects.requireNonNullElse(settings.pattern(), String.join(",", settings.topics()));
  }
}
