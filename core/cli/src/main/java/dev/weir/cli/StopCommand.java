package dev.weir.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "stop",
    description = {
      "Stops a server's pipeline, once it has delivered what it has read.",
      "It stays stopped until weir start, also after a restart of the server."
    },
    footer = "  weir stop orders")
final class StopCommand extends RemoteCommand {
  @Parameters(paramLabel = "NAME", description = "The pipeline's name.")
  String name = "";

  @Override
  int execute(ApiClient server) {
    show(server.command(name, "stop"), StatusText::headline);
    return 0;
  }
}
