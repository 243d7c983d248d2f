package dev.weir.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "status",
    description = "Shows how a server's pipelines stand, or one of them with its stages.",
    footer = {
      "  weir status",
      "  weir status orders",
      "  weir status --url https://etl.example.com:9090 --token-file token --json"
    })
final class StatusCommand extends RemoteCommand {
  @Parameters(arity = "0..1", paramLabel = "NAME", description = "A pipeline's name.")
  @Nullable String name;

  @Override
  int execute(ApiClient server) {
    show(server.status(name), name == null ? StatusText::overview : StatusText::detail);
    return 0;
  }
}
