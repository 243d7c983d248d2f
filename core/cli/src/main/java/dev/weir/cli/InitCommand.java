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
  private static final List<String> FILES = List.of("pipeline.yaml", "input.csv");

  @Parameters(
      arity = "0..1",
      paramLabel = "DIR",
      description = "The folder, which is made if need be. Default: the current one.")
  Path directory = Path.of("");

  @Override
  public void run() {
    List<Path> files = FILES.stream().map(directory::resolve).toList();
    for (Path file : files) {
      if (Files.exists(file, NOFOLLOW_LINKS)) {
        throw CommandErrors.FILE_EXISTS.because("nothing was written").with(ErrorField.FILE, file);
      }
    }
    FILES.forEach(this::write);
    terminal().print("Wrote " + files.getFirst() + " and " + files.getLast() + ". Next:");
    terminal().print("  weir preview " + files.getFirst());
    terminal().print("  weir run " + files.getFirst());
  }

  private void write(String name) {
    Path file = directory.resolve(name);
    try (InputStream content = InitCommand.class.getResourceAsStream("starter/" + name)) {
      Files.createDirectories(directory.toAbsolutePath());
      Files.copy(requireNonNull(content), file);
    } catch (IOException e) {
      throw Disk.writeFailure(file, 0, e);
    }
  }
}
