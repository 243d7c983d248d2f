package dev.weir.cli;

import dev.weir.OnNewSink;
import dev.weir.Pipeline;
import dev.weir.RunningPipeline;
import dev.weir.api.error.WeirException;
import dev.weir.api.report.ExitReport;
import dev.weir.api.report.Status;
import dev.weir.api.type.Row;
import dev.weir.file.StdoutSink;
import dev.weir.json.Json;
import dev.weir.server.Server;
import dev.weir.steps.StepPipeline;
import dev.weir.toolkit.net.ListenAddress;
import java.util.List;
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

  @Override
  int execute(StepPipeline loaded) {
    Pipeline<Row> pipeline = loaded.pipeline();
    PositionStorage positions = PositionStorage.of(loaded.file().source());
    if (fromStart && fromHere) {
      throw CommandErrors.USAGE.because("--from-start and --from-here exclude each other");
    }
    if (fromStart) {
      positions.startOver(pipeline);
    } else if (fromHere) {
      pipeline.onNewSink(OnNewSink.CONTINUE);
    }
    ExitReport report = run(pipeline, loaded);
    boolean foundNothing = report.status() == Status.FINISHED && report.counts().read() == 0;
    return conclude(
        new RunSummary(report, loaded.unseenFields()),
        foundNothing ? positions.whyNothingWasRead(fromStart) : "");
  }

  @Override
  int abort(WeirException failure) {
    return conclude(new RunSummary(ExitReport.neverStarted("", failure), List.of()), "");
  }

  private ExitReport run(Pipeline<Row> pipeline, StepPipeline loaded) {
    ListenAddress address = serving.address(this);
    if (address == null) {
      return pipeline.run(running -> watch(running, loaded));
    }
    try (Server server = serving.bind(address, this)) {
      return pipeline.run(
          running -> {
            server.show(file, loaded, running);
            serving.announce(server, terminal());
            watch(running, loaded);
          });
    }
  }

  private void watch(RunningPipeline running, StepPipeline loaded) {
    // Records on standard output may go to the same terminal, and would mix with the progress line.
    boolean printsRecords =
        loaded.file().sinks().stream().anyMatch(entry -> entry.sink() instanceof StdoutSink);
    if (terminal().isInteractive() && !printsRecords) {
      new ProgressLine(terminal(), loaded.file().name()).follow(running);
    }
  }

  private int conclude(RunSummary summary, String note) {
    ExitReport report = summary.report();
    WeirException failure = report.failure();
    if (failure == null || report.counts().read() > 0) {
      terminal().printMessage(summary.text(settings().verbose()) + "\n" + note);
    }
    if (failure != null) {
      fail(failure);
    }
    if (json) {
      terminal().print(Json.text(summary.row()));
    }
    return report.exitCode();
  }
}
