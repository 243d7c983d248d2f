package dev.weir.kafka;

import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;

/** A sink that writes to one topic. */
interface TopicSink extends Sink {
  KafkaSinkSettings settings();

  @Override
  default Batching batching() {
    return settings().batch();
  }

  @Override
  default String description() {
    return "kafka:" + settings().topic();
  }
}
