package dev.weir.kafka;

import dev.weir.api.config.FactoryContext;
import dev.weir.api.config.SourceFactory;
import dev.weir.api.sink.Sink;
import dev.weir.api.source.Source;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The source {@code kafka}. */
public final class KafkaSourceFactory implements SourceFactory<KafkaSourceSettings> {
  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Class<KafkaSourceSettings> settingsType() {
    return KafkaSourceSettings.class;
  }

  @Override
  public Source create(KafkaSourceSettings settings, FactoryContext context) {
    return new KafkaSource(settings);
  }

  /** A topic of the same name on other brokers is taken for another: that is a mirror. */
  @Override
  public boolean reads(KafkaSourceSettings settings, Sink sink) {
    if (!(sink instanceof KafkaSink kafka)
        || Collections.disjoint(addresses(settings), addresses(kafka.settings()))) {
      return false;
    }
    String topic = kafka.settings().topic();
    String pattern = settings.pattern();
    return pattern == null ? settings.topics().contains(topic) : topic.matches(pattern);
  }

  private static List<String> addresses(ClientSettings settings) {
    return Stream.of(settings.brokers().split(",", -1)).map(String::strip).toList();
  }
}
