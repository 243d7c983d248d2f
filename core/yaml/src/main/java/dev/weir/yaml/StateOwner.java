package dev.weir.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.toolkit.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** Keeps two files that only happen to have one name from sharing a checkpoint. */
final class StateOwner {
  /** No path has this character. */
  private static final String SEPARATOR = "\0";

  private StateOwner() {}

  /**
   * Records whose the locked folder is, or throws if it is another file's. A file is known by its
   * real path and by the one it is opened under: a deployment may swap what is behind a link.
   */
  static void claim(Path stateDirectory, Path file) {
    Path note = stateDirectory.resolve("pipeline-file");
    try {
      // A pipe has no real path.
      Path real = Files.isRegularFile(file) ? file.toRealPath() : file;
      List<String> claimant =
          List.of(real.toString(), file.toAbsolutePath().normalize().toString());
      String noted = Files.exists(note) ? new String(Files.readAllBytes(note), UTF_8) : "";
      List<String> owner = List.of(noted.split(SEPARATOR, -1));
      if (!noted.isEmpty()
          && (owner.size() != claimant.size() || noted.contains("\uFFFD"))
          && !owner.equals(claimant)) {
        throw Errors.STATE_CORRUPTED
            .because("the note of which pipeline file owns this state cannot be read")
            .with(ErrorField.FILE, note)
            .with(
                ErrorField.REMEDY,
                "If the state is that of " + file + ", delete the note. No progress is lost.");
      }
      if (!noted.isEmpty() && Collections.disjoint(owner, claimant)) {
        throw Errors.CONFIGURATION_INVALID
            .because("the state in " + stateDirectory + " is that of " + owner.getLast())
            .with(ErrorField.SETTING, "pipeline.name")
            .with(ErrorField.FILE, file)
            .with(
                ErrorField.REMEDY,
                "Set pipeline.name to a new name or, if the file has only moved, to "
                    + stateDirectory.getFileName()
                    + ".");
      }
      if (!owner.equals(claimant)) {
        Disk.replace(note, String.join(SEPARATOR, claimant).getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw Disk.readFailure(note, e);
    }
  }
}
