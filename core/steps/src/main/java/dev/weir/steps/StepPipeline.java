package dev.weir.steps;

import dev.weir.Pipeline;
import dev.weir.PipelineInternals;
import dev.weir.api.chain.Chain;
import dev.weir.api.chain.WorkerContext;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.yaml.Defaults;
import dev.weir.yaml.PipelineFile;
import dev.weir.yaml.PipelineSchema;
import dev.weir.yaml.Problems;
import dev.weir.yaml.SinkEntry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline file with its steps.
 *
 * {@snippet :
 * ExitReport report = StepPipeline.load(Path.of("orders.yaml"), Defaults.STANDARD).pipeline().run();
 * }
 */
public final class StepPipeline {
  private final PipelineFile file;
  private final Steps steps;

  private StepPipeline(PipelineFile file, Steps steps) {
    this.file = file;
    this.steps = steps;
  }

  /**
   * Reads a file, and checks all that needs no schema. Nothing is connected to, made or changed.
   *
   * @throws WeirException the file's first problem, with the others as suppressed exceptions
   */
  public static StepPipeline load(Path path, Defaults defaults) {
    Problems problems = new Problems();
    PipelineFile file = PipelineFile.read(path, defaults, problems);
    Steps steps = new StepsReader(problems).read(file);
    steps.check(Type.Struct.OPEN, problems);
    problems.throwIfAny();
    return new StepPipeline(file, steps);
  }

  /** The JSON Schema of pipeline files, with the connectors on the class path. */
  public static String schema() {
    return PipelineSchema.json(StepsSchema.steps());
  }

  public PipelineFile file() {
    return file;
  }

  /** The steps' names, in order. Each is a stage of the pipeline. */
  public List<String> stepNames() {
    return steps.list().stream().map(Step::name).toList();
  }

  /** The steps' kinds, such as {@code filter}, in the same order. */
  public List<String> stepKinds() {
    return steps.list().stream().map(step -> step.kind().key()).toList();
  }

  /** Adds to a failure the line of the step or setting that caused it, if that is known. */
  public void locate(WeirException failure) {
    file.locate(failure, stepNames());
  }

  /** A new pipeline with the file's steps and sinks, ready to run or to check. */
  public Pipeline<Row> pipeline() {
    Pipeline<Row> pipeline =
        file.pipeline(Row.class).chain(this::chain, new KnownSchemas(steps)::outputOf);
    PipelineInternals.markDefinedByFile(pipeline);
    for (SinkEntry sink : file.sinks()) {
      SinkCondition when = steps.conditions().get(sink.name());
      Predicate<Row> ofMessages =
          when == null ? null : MetaFilter.of(when, when.formula().expression());
      boolean changes = file.source().isChangeStream();
      sink.addTo(pipeline, changes ? new SinkChanges(steps.list(), when) : ofMessages, Row.class);
    }
    return pipeline;
  }

  /**
   * Puts the source's first records through the steps. Nothing is written or committed, no sink is
   * connected to, and no bad record stops it.
   *
   * @param idleTimeout how long to wait for the next record of a source that has not ended
   */
  public Preview preview(int records, Duration idleTimeout) {
    return new PreviewRun(steps, records).run(file, idleTimeout);
  }

  /** The fields that a step looked for and no record had, in all runs and previews so far. */
  public List<UnseenField> unseenFields() {
    return steps.unseenFields();
  }

  /**
   * Runs the steps on the first records, as {@link #preview} does, to find mistakes that no schema
   * reveals.
   *
   * @return why a step or a {@code when} cannot work on these records, or null
   */
  public @Nullable WeirException trySteps(int records, Duration idleTimeout) {
    if (steps.list().isEmpty() && steps.conditions().isEmpty()) {
      return null;
    }
    PreviewRun trial = new PreviewRun(steps, records);
    var _ = trial.run(file, idleTimeout);
    return trial.defect(file);
  }

  private Chain<Row> chain(Chain<Row> input, WorkerContext context) {
    steps.conditions().values().forEach(condition -> condition.bindTo(context));
    Chain<Row> chain = input;
    for (Step step : steps.list()) {
      chain = step.addTo(chain, context, file.defaultPolicy());
    }
    return chain;
  }
}
