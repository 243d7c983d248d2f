package dev.weir.kafka;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import dev.weir.toolkit.sink.Destinations;
import java.util.List;
import java.util.Set;

/** A sink that writes to one topic. */
interface TopicSink extends Sink {
  KafkaSinkSettings settings();

  @Override
  default Batching batching() {
    return settings().batch();
  }

  @Override
  default String description() {
    return KafkaSource.PREFIX + settings().topic();
  }

  @Override
  default Set<String> destinations() {
    return Destinations.of(description(), List.of(settings().brokers()));
  }
}
