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

/** Stops two pipeline files that have the same file name from sharing a checkpoint. */
final class StateOwner {
  /** No path has this character. */
  private static final String SEPARATOR = "\0";

  private StateOwner() {}

  /**
   * Records {@code file} as the owner of the locked state directory, or throws if another file owns
   * it. Either its real path or the path as given may match, because a deployment may swap a link's
   * target.
   */
  static void claim(Path stateDirectory, Path file) {
    Path ownerFile = stateDirectory.resolve("pipeline-file");
    try {
      // A pipe has no real path.
      Path real = Files.isRegularFile(file) ? file.toRealPath() : file;
      List<String> claimant =
          List.of(real.toString(), file.toAbsolutePath().normalize().toString());
      String stored =
          Files.exists(ownerFile) ? new String(Files.readAllBytes(ownerFile), UTF_8) : "";
      List<String> owner = List.of(stored.split(SEPARATOR, -1));
      if (!stored.isEmpty()
          && (owner.size() != claimant.size() || stored.contains("\uFFFD"))
          && !owner.equals(claimant)) {
        throw Errors.STATE_CORRUPTED
            .because("the note of which pipeline file owns this state cannot be read")
            .with(ErrorField.FILE, ownerFile)
            .with(
                ErrorField.REMEDY,
                "If the state is that of " + file + ", delete the note. No progress is lost.");
      }
      if (!stored.isEmpty() && Collections.disjoint(owner, claimant)) {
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
        Disk.replace(ownerFile, String.join(SEPARATOR, claimant).getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw Disk.readFailure(ownerFile, e);
    }
  }
}
