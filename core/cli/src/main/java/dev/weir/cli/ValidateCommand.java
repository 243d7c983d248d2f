package dev.weir.cli;

import dev.weir.PipelineInternals;
import dev.weir.api.error.WeirException;
import dev.weir.file.StdinSource;
import dev.weir.steps.StepPipeline;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "validate",
    description = "Reports every problem in a pipeline file, and changes nothing.",
    footer = {"  weir validate orders.yaml", "  weir validate orders.yaml --connect"})
final class ValidateCommand extends PipelineCommand {
  /** How many records the steps are tried on. */
  private static final int SAMPLE = 100;

  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(2);

  @Option(names = "--connect", description = "Also check the files, servers, tables and types.")
  boolean connect;

  private @Nullable String generalPathReason;

  @Override
  int execute(StepPipeline pipeline) {
    WeirException failure = connect ? check(pipeline) : null;
    if (failure != null) {
      return fail(failure);
    }
    pipeline.unseenFields().forEach(field -> printMessage(field.sentence()));
    if (connect) {
      print(file + " is valid, and its source and sinks are ready.");
      if (generalPathReason != null) {
        print("It runs on the general path, not the faster fused one: " + generalPathReason + ".");
      }
    } else {
      print(file + " is valid. To check its source and sinks too, add --connect.");
    }
    return 0;
  }

  private @Nullable WeirException check(StepPipeline pipeline) {
    // A copy, since trying to fuse the steps looks for fields although no record has been read.
    StepPipeline copy = StepPipeline.load(file, defaults());
    WeirException failure =
        PipelineInternals.check(copy.pipeline(), reason -> generalPathReason = reason).failure();
    // Standard input can be read only once.
    return failure != null || pipeline.file().source() instanceof StdinSource
        ? failure
        : pipeline.trySteps(SAMPLE, IDLE_TIMEOUT);
  }
}
