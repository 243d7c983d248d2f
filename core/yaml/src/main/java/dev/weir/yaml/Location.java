package dev.weir.yaml;

import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.toolkit.disk.Disk;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;

/**
 * Where something is written. The location of a mapping's value is that of its key.
 *
 * @param line counts from 1; 0 for the file as a whole
 * @param column counts from 1
 * @param setting the path from the top of the file, such as {@code steps[2].filter}
 */
public record Location(Path file, int line, int column, String setting) {

  /** A copy of {@code failure} that points here. */
  public WeirException locate(WeirException failure) {
    ErrorDescriptor descriptor = failure.descriptor();
    Throwable cause = failure.getCause();
    String reason =
        Objects.requireNonNullElse(failure.field(ErrorField.REASON), descriptor.message());
    WeirException located =
        (cause == null ? descriptor.because(reason) : descriptor.causedBy(cause))
            .with(ErrorField.SETTING, setting.isEmpty() ? null : setting)
            .with(ErrorField.FILE, file)
            .with(ErrorField.LINE, line == 0 ? null : line);
    for (ErrorField field : descriptor.fields()) {
      located.with(field, failure.field(field));
    }
    return located;
  }

  /** The location of the key {@code name} under this one, on the same line. */
  public Location key(String name) {
    // In `{ password:x }`, the missing space makes the secret a part of the key.
    int colon = name.indexOf(':');
    String shown = colon < 0 ? name : name.substring(0, colon) + ":...";
    return new Location(file, line, column, setting.isEmpty() ? shown : setting + "." + shown);
  }

  Location item(int index) {
    return new Location(file, line, column, setting + "[" + index + "]");
  }

  Location movedTo(int newLine, int newColumn) {
    return new Location(file, newLine, newColumn, setting);
  }

  /** Resolves a path that the file gives, against the file's folder. */
  Path resolve(String path) {
    // A path is shown in failures, and a URL may hold credentials.
    if (path.contains("://")) {
      throw Errors.CONFIGURATION_INVALID.because("must be a path on this machine, not a URL");
    }
    try {
      return directory().resolve(path).normalize();
    } catch (InvalidPathException e) {
      throw Disk.invalidName(e);
    }
  }

  /** The file's folder, at which relative paths start. */
  Path directory() {
    Path absolute = file.toAbsolutePath().normalize();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }
}
