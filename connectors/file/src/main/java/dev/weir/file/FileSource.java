package dev.weir.file;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.source.Source;
import dev.weir.api.source.SourceConnection;
import dev.weir.api.source.SourceContext;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads files to their end, each as a lane of its own. One worker takes them in name order, so that
 * a sink that writes by key ends with the values of the last file.
 */
public final class FileSource implements Source {
  private final Path path;

  private FileSource(Path path) {
    this.path = path;
  }

  /** A file, the files directly in a folder, or a glob such as {@code incoming/*.jsonl}. */
  public static FileSource of(Path path) {
    return new FileSource(path);
  }

  /**
   * Makes the next run read every file from its start. Call it while no run uses the directory.
   *
   * @param stateDirectory the pipeline's own folder in the data directory; it need not exist
   */
  public static void forgetCheckpoint(Path stateDirectory) {
    Checkpoint.delete(stateDirectory);
  }

  @Override
  public SourceConnection connect(SourceContext context) {
    var framing = context.framing();
    findFiles(context);
    Checkpoint checkpoint = Checkpoint.load(context.stateDirectory());
    return (worker, _) ->
        new FilesReader(
            worker == 0 ? findFiles(context) : List.of(),
            framing,
            checkpoint,
            context.workerBudgetBytes());
  }

  private List<Path> findFiles(SourceContext context) {
    List<Path> files = FileFinder.find(path);
    if (files.isEmpty()) {
      throw Errors.NOT_FOUND.because("no file matches").with(ErrorField.FILE, path);
    }
    Path state = context.stateDirectory().toAbsolutePath().normalize();
    for (Path file : files) {
      if (file.toAbsolutePath().normalize().startsWith(state)) {
        throw Errors.CONFIGURATION_INVALID
            .because("the pipeline would read its own state or error records")
            .with(ErrorField.SETTING, "path")
            .with(ErrorField.FILE, file)
            .with(ErrorField.REMEDY, "Narrow the path, or move the data directory.");
      }
    }
    return files;
  }

  @Override
  public boolean isFinite() {
    return true;
  }

  @Override
  public String description() {
    return "file:" + path;
  }
}
