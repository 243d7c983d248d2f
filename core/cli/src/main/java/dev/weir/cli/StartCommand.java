package dev.weir.cli;

import dev.weir.FailureSummary;
import dev.weir.api.type.Row;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "start",
    description = "Starts a server's pipeline, and waits until it has connected or failed.",
    footer = "  weir start orders")
final class StartCommand extends RemoteCommand {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

  @Parameters(paramLabel = "NAME", description = "The pipeline's name.")
  String name = "";

  @Override
  int execute(ApiClient server) {
    Row pipeline = server.command(name, "start");
    long startNanos = System.nanoTime();
    while ("starting".equals(pipeline.get("status"))
        && System.nanoTime() - startNanos < START_TIMEOUT.toNanos()) {
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      pipeline = server.status(name);
    }
    show(pipeline, StatusText::headline);
    // A pipeline that is recovering has started, and keeps retrying without the user.
    return !"recovering".equals(pipeline.get("status"))
            && pipeline.get("cause") instanceof Row cause
        ? fail(FailureSummary.fromRow(cause))
        : 0;
  }
}
