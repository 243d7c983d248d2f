package dev.weir.yaml;

import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.chain.ChainFactory;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A pipeline whose source, sinks and tuning come from a file, and whose chain comes from Java.
 *
 * {@snippet :
 * ExitReport report = YamlPipeline.load(Path.of("orders.yaml"), Order.class)
 *     .chain((orders, context) -> orders.filter(order -> order.amountCents() > 0))
 *     .run();
 * }
 *
 * @param <T> the records that come out of the chain so far
 */
public final class YamlPipeline<T> {
  private final PipelineFile file;
  private final Supplier<Pipeline<T>> withoutSinks;
  private final Class<T> type;

  private YamlPipeline(PipelineFile file, Supplier<Pipeline<T>> withoutSinks, Class<T> type) {
    this.file = file;
    this.withoutSinks = withoutSinks;
    this.type = type;
  }

  /**
   * Reads a file whose payloads are decoded into {@code type}.
   *
   * @throws WeirException the file's first problem, with the others as suppressed exceptions
   */
  public static <T> YamlPipeline<T> load(Path path, Class<T> type) {
    return load(path, type, Defaults.STANDARD);
  }

  public static <T> YamlPipeline<T> load(Path path, Class<T> type, Defaults defaults) {
    Problems problems = new Problems();
    PipelineFile file = PipelineFile.read(path, defaults, problems);
    if (!file.steps().isEmpty()) {
      refuse(file.steps().getFirst(), problems);
    }
    file.conditions().values().forEach(when -> refuse(when, problems));
    problems.throwIfAny();
    return new YamlPipeline<>(file, () -> file.pipeline(type), type);
  }

  /** Adds stages that keep the records' type. */
  public YamlPipeline<T> chain(ChainFactory<T, T> factory) {
    return chain(factory, type);
  }

  /** Adds stages that give records of another type. */
  public <R> YamlPipeline<R> chain(ChainFactory<T, R> factory, Class<R> result) {
    return new YamlPipeline<>(file, () -> withoutSinks.get().chain(factory), result);
  }

  /** A new pipeline with the file's sinks, for settings that a file does not have. */
  public Pipeline<T> pipeline() {
    Pipeline<T> pipeline = withoutSinks.get();
    file.sinks().forEach(sink -> sink.addTo(pipeline, null, type));
    return pipeline;
  }

  /** See {@link Pipeline#run()}. */
  public ExitReport run() {
    return pipeline().run();
  }

  /** See {@link Pipeline#start()}. */
  public RunningPipeline start() {
    return pipeline().start();
  }

  private static void refuse(Node node, Problems problems) {
    problems.invalid(
        node.location(),
        "steps and conditions are not run where the chain comes from Java",
        "Move this into the Java chain, or run the file with the weir command.");
  }
}
