package dev.weir.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = {"Writes a starter pipeline and its sample input.", "It overwrites nothing."},
    footer = "  weir init demo && weir run demo/pipeline.yaml")
final class InitCommand extends Subcommand implements Runnable {

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder, which is made if need be. Default: the current one.")
  Path directory = Path.of("");

  @Override
  public void run() {
    List<Path> files = List.of(directory.resolve("pipeline.yaml"), directory.resolve("input.csv"));
    for (Path file : files) {
      if (Files.exists(file, NOFOLLOW_LINKS)) {
        throw CommandErrors.FILE_EXISTS.because("nothing was written").with(ErrorField.FILE, file);
      }
    }
    for (Path file : files) {
      try (InputStream content = getClass().getResourceAsStream("starter/" + file.getFileName())) {
        Files.createDirectories(directory.toAbsolutePath());
        Files.copy(requireNonNull(content), file);
      } catch (IOException e) {
        throw Disk.writeFailure(file, 0, e);
      }
    }
    print("Wrote " + files.getFirst() + " and " + files.getLast() + ". Next:");
    print("  weir preview " + files.getFirst());
    print("  weir run " + files.getFirst());
  }
}
