package dev.weir.cli;

import dev.weir.OnNewSink;
import dev.weir.Pipeline;
import dev.weir.PipelineInternals;
import dev.weir.RunningPipeline;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.source.Source;
import dev.weir.api.type.Row;
import dev.weir.file.StdoutSink;
import dev.weir.json.Json;
import dev.weir.server.Server;
import dev.weir.steps.StepPipeline;
import dev.weir.toolkit.net.ListenAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "run",
    description = {
      "Runs a pipeline, from where its last run ended.",
      "Ctrl-C and SIGTERM deliver what has been read, and then stop."
    },
    footer = {
      "  weir run orders.yaml",
      "  weir run orders.yaml --from-start",
      "  weir run orders.yaml --json | jq .errors",
      "  weir run sensors.yaml --data-dir /var/lib/weir --listen 127.0.0.1:9090"
    })
final class RunCommand extends PipelineCommand {
  @Option(names = "--from-start", description = "Forget the checkpoint, and read all files again.")
  boolean fromStart;

  @Option(names = "--from-here", description = "Go on from the checkpoint, though a sink is new.")
  boolean fromHere;

  @Option(names = "--json", description = "End standard output with the summary, as JSON.")
  boolean json;

  @Mixin final ServerFlags serving = new ServerFlags();

  private @Nullable RunningPipeline started;

  @Override
  int execute(StepPipeline loaded) {
    Pipeline<Row> pipeline = loaded.pipeline();
    Source source = loaded.file().source();
    if (fromStart && fromHere) {
      throw CommandErrors.USAGE.because("--from-start and --from-here exclude each other");
    }
    if (fromStart) {
      SourcePositions.startOver(source, pipeline);
    } else if (fromHere) {
      pipeline.onNewSink(OnNewSink.CONTINUE);
    }
    ExitReport report = run(pipeline, loaded);
    boolean foundNothing = report.status() == Status.FINISHED && report.counts().read() == 0;
    return conclude(
        new RunSummary(report, loaded.unseenFields()),
        foundNothing ? SourcePositions.whyNothingWasRead(source, fromStart) : "");
  }

  @Override
  int abort(WeirException failure) {
    return conclude(new RunSummary(ExitReport.neverStarted("", failure), List.of()), "");
  }

  private ExitReport run(Pipeline<Row> pipeline, StepPipeline loaded) {
    ListenAddress address = serving.address(this);
    // Records on standard output may go to the same terminal, and would mix with the progress line.
    boolean printsRecords =
        loaded.file().sinks().stream().anyMatch(entry -> entry.sink() instanceof StdoutSink);
    try (Server server = address == null ? null : serving.bind(address, this)) {
      return pipeline.run(
          running -> {
            started = running;
            if (server != null) {
              server.show(file, loaded, running);
              serving.announce(server, terminal());
            }
            if (terminal().isInteractive && !printsRecords) {
              ProgressLine.follow(loaded.file().name(), running, terminal());
            }
          });
    }
  }

  private int conclude(RunSummary summary, String note) {
    ExitReport report = summary.report();
    WeirException failure = report.failure();
    if (failure == null || report.counts().read() > 0) {
      printMessage(summary.text(settings().verbose()) + "\n" + note);
      if (settings().verbose() && started != null) {
        PipelineInternals.generalPathReason(started)
            .ifPresent(
                reason ->
                    printMessage(
                        "It ran on the general path, not the faster fused one: " + reason + "."));
      }
    }
    if (failure != null) {
      fail(failure);
    }
    if (json) {
      print(Json.text(summary.row()));
    }
    return report.exitCode();
  }
}
