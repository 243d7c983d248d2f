package dev.weir.benchmarks.matrix;

import static dev.weir.benchmarks.matrix.Shape.DEEPER;
import static dev.weir.benchmarks.matrix.Shape.LONG;
import static dev.weir.benchmarks.matrix.Shape.LONGER;
import static dev.weir.benchmarks.matrix.Shape.NESTED;
import static dev.weir.benchmarks.matrix.Shape.SPARSE;
import static dev.weir.benchmarks.matrix.Shape.TINY;
import static dev.weir.benchmarks.matrix.Shape.UNIQUE;
import static dev.weir.benchmarks.matrix.Shape.WIDE;
import static dev.weir.benchmarks.matrix.Shape.WIDER;

import dev.weir.Pipeline;
import dev.weir.api.chain.Chain;
import dev.weir.steps.StepPipeline;
import dev.weir.yaml.Defaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One thing that is timed, in a pipeline whose other parts are the cheapest there are.
 *
 * @param divisor makes its runs smaller, where a server is slow
 */
record Part(String name, Input input, Step step, Output output, List<Shape> shapes, int divisor) {
  private static final List<Shape> EVERY = List.of(Shape.values());
  private static final List<Shape> TYPED =
      List.of(TINY, WIDE, NESTED, UNIQUE, LONG, WIDER, DEEPER, LONGER);
  private static final List<Shape> FIVE = List.of(TINY, WIDE, NESTED, UNIQUE, LONG);
  private static final List<Shape> FLAT = List.of(TINY, WIDE, UNIQUE, LONG, WIDER, LONGER);
  private static final List<Shape> SEVEN = List.of(TINY, WIDE, NESTED, UNIQUE, LONG, WIDER, SPARSE);
  private static final List<Shape> THREE = List.of(TINY, WIDE, LONG);

  static final List<Part> ALL =
      List.of(
          reading("read avro", Input.AVRO, TYPED, 1),
          reading("read json", Input.JSON, EVERY, 1),
          reading("read gzip", Input.GZIP, FIVE, 2),
          reading("read zstd", Input.ZSTD, FIVE, 2),
          reading("read csv", Input.CSV, FLAT, 1),
          reading("read text", Input.TEXT, FIVE, 1),
          reading("read confluent", Input.CONFLUENT, FIVE, 2),
          stepping(Step.FILTER),
          stepping(Step.CHECK),
          stepping(Step.SET),
          stepping(Step.SELECT),
          stepping(Step.RENAME),
          stepping(Step.DROP),
          stepping(Step.CAST),
          stepping(Step.EXPLODE),
          stepping(Step.DEDUPE),
          writing("write json", Output.JSON, EVERY, 1),
          writing("write csv", Output.CSV, EVERY, 1),
          writing("write avro", Output.AVRO, TYPED, 2),
          new Part("write text", Input.TEXT, Step.NONE, Output.TEXT, FIVE, 1),
          writing("write confluent", Output.CONFLUENT, FIVE, 2),
          reading("source stdin", Input.STDIN, THREE, 1),
          reading("source kafka", Input.KAFKA, THREE, 2),
          reading("source postgresql", Input.POSTGRESQL, THREE, 2),
          reading("source http", Input.HTTP, THREE, 2),
          reading("source weir", Input.WEIR, THREE, 2),
          reading("source mqtt", Input.MQTT, THREE, 10),
          reading("source rocketmq", Input.ROCKETMQ, THREE, 5),
          writing("sink stdout", Output.STDOUT, FIVE, 1),
          writing("sink clickhouse", Output.CLICKHOUSE, TYPED, 1),
          writing("sink sqlite", Output.SQLITE, EVERY, 2),
          writing("sink postgresql", Output.POSTGRESQL, SEVEN, 2),
          writing("sink mongodb", Output.MONGODB, THREE, 10),
          writing("sink elasticsearch", Output.ELASTICSEARCH, THREE, 10),
          writing("sink kafka", Output.KAFKA, THREE, 2),
          writing("sink http", Output.HTTP, THREE, 2),
          writing("sink weir", Output.WEIR, THREE, 2),
          writing("sink mqtt", Output.MQTT, THREE, 10),
          writing("sink rocketmq", Output.ROCKETMQ, THREE, 5));

  static Part named(String name) {
    return ALL.stream().filter(part -> part.name.equals(name)).findFirst().orElseThrow();
  }

  private static Part reading(String name, Input input, List<Shape> shapes, int divisor) {
    return new Part(name, input, Step.NONE, Output.COUNT, shapes, divisor);
  }

  private static Part stepping(Step step) {
    String name = "step " + step.name().toLowerCase(Locale.ROOT);
    return new Part(name, Input.AVRO, step, Output.COUNT, step == Step.SET ? SEVEN : FIVE, 1);
  }

  private static Part writing(String name, Output output, List<Shape> shapes, int divisor) {
    return new Part(name, Input.AVRO, Step.NONE, output, shapes, divisor);
  }

  /** Only JSON can leave fields out. */
  Part on(Shape shape) {
    return shape == SPARSE ? new Part(name, Input.JSON, step, output, shapes, divisor) : this;
  }

  /** The first word of its name. The parts of one kind share a JVM. */
  String kind() {
    return name.substring(0, name.indexOf(' '));
  }

  Pipeline<?> pipeline(Job job) throws IOException {
    return job.yaml() ? fromYaml(job) : fromJava(job);
  }

  private Pipeline<?> fromYaml(Job job) throws IOException {
    Path file = job.scratch().resolve(job.name() + ".yaml");
    Files.write(file, List.of(input.yaml(job), step.yaml(), "sink: { " + output.yaml + " }"));
    Map<String, String> variables =
        Map.of(
            "NAME",
            job.name(),
            "SHAPE",
            job.shape().toString(),
            "ADDRESS",
            job.address(),
            "REGISTRY",
            job.registry());
    Defaults defaults = Defaults.STANDARD.withDataDirectory(job.scratch()).withVariables(variables);
    return StepPipeline.load(file, defaults).pipeline();
  }

  @SuppressWarnings("unchecked") // The table pairs the types, and only Samples meet steps.
  private Pipeline<?> fromJava(Job job) {
    Class<?> type = input.type(job.shape());
    Pipeline<?> pipeline = input.java(job, job.name(), type);
    if (step != Step.NONE) {
      pipeline = ((Pipeline<Sample>) pipeline).chain((in, _) -> (Chain<Object>) step.java(in));
    }
    return ((Pipeline<Object>) pipeline)
        .to(output.java(job), (Class<Object>) step.resultFrom(type));
  }
}
