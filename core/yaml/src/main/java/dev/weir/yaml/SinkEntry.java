package dev.weir.yaml;

import dev.weir.Pipeline;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.sink.Batching;
import dev.weir.api.sink.Sink;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One of a file's named sinks, or its only one, which is named "sink".
 *
 * @param batch what replaces the sink's own batching, if anything
 * @param when the condition as it is written, if there is one
 */
public record SinkEntry(
    String name,
    Sink sink,
    @Nullable Batching batch,
    @Nullable Node when,
    @Nullable ErrorPolicy onError) {
  static final String ONLY = "sink";

  /**
   * Adds this sink to a pipeline.
   *
   * @param condition the compiled {@link #when}, or null to send every record
   */
  public <T> Pipeline<T> addTo(
      Pipeline<T> pipeline, @Nullable Predicate<? super T> condition, Class<T> type) {
    if (condition == null) {
      pipeline.to(name, sink, type, onError);
    } else if (onError == null) {
      pipeline.route(name, condition, sink, type);
    } else {
      pipeline.route(name, condition, sink, type, onError);
    }
    return batch == null ? pipeline : pipeline.batch(batch);
  }
}
