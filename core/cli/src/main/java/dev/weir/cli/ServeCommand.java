package dev.weir.cli;

import static java.util.Objects.requireNonNullElse;

import dev.weir.process.StopSignals;
import dev.weir.server.Server;
import dev.weir.toolkit.net.ListenAddress;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "serve",
    description = {
      "Runs every pipeline file in a folder, and follows their changes.",
      "It serves the API on 127.0.0.1:9090, unless told otherwise."
    },
    footer = {
      "  weir serve pipelines",
      "  weir serve /etc/weir --listen 0.0.0.0:9090 --tls-cert tls.crt --tls-key tls.key"
    })
final class ServeCommand extends ConfiguredCommand {
  static final ListenAddress DEFAULT_ADDRESS = new ListenAddress("127.0.0.1", 9090);

  @Parameters(paramLabel = "DIR", description = "The folder of *.yaml and *.yml files.")
  Path directory = Path.of("");

  @Mixin final ServerFlags serving = new ServerFlags();

  @Override
  int execute() {
    ListenAddress address = requireNonNullElse(serving.address(this), DEFAULT_ADDRESS);
    Path global =
        ProcessSettings.globalFile(config, environment()).map(ServeCommand::absolute).orElse(null);
    try (StopSignals signals = StopSignals.catchSignals();
        Server server = serving.bind(address, this)) {
      server.supervise(
          directory, file -> absolute(file).equals(global), settings().forSupervising());
      serving.announce(server, terminal());
      CountDownLatch caught = new CountDownLatch(1);
      signals.whenCaught(caught::countDown);
      caught.await();
    } catch (InterruptedException _) {
      // An interrupt is treated as a signal. Its flag was clear during the drain, and stays so.
    }
    return 0;
  }

  private static Path absolute(Path file) {
    return file.toAbsolutePath().normalize();
  }
}
