package dev.weir.yaml;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps two files that only happen to have one name from sharing a checkpoint. */
final class StateOwner {
  private StateOwner() {}

  /** Records whose the locked folder is, or throws if it is another file's. */
  static void claim(Path stateDirectory, Path file) {
    Path note = stateDirectory.resolve("pipeline-file");
    try {
      // A pipe has no real path.
      String claimant = (Files.isRegularFile(file) ? file.toRealPath() : file).toString();
      String owner = Files.exists(note) ? Files.readString(note) : "";
      if (owner.isEmpty()) {
        Files.writeString(note, claimant);
      } else if (!owner.equals(claimant)) {
        throw Errors.CONFIGURATION_INVALID
            .because("the state in " + stateDirectory + " is that of " + owner)
            .with(ErrorField.SETTING, "pipeline.name")
            .with(ErrorField.FILE, file)
            .with(
                ErrorField.REMEDY,
                "Set pipeline.name to a new name or, if the file has only moved, to "
                    + stateDirectory.getFileName()
                    + ".");
      }
    } catch (IOException e) {
      throw Errors.WRITE_FAILED
          .causedBy(e)
          .with(ErrorField.REASON, "the pipeline file's path cannot be recorded")
          .with(ErrorField.FILE, note);
    }
  }
}
