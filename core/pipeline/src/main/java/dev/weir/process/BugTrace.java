package dev.weir.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/** Saves a bug's stack trace in a private file, since exceptions may quote records. */
public final class BugTrace {
  private BugTrace() {}

  /** Adds the file's path to the failure. Does nothing unless it is an unsaved bug. */
  public static void save(WeirException failure, Path directory) {
    if (!failure.descriptor().equals(Errors.INTERNAL_FAILURE)
        || failure.field(ErrorField.TRACE) != null) {
      return;
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    try {
      // Only the owner can read a temporary file.
      Path file = Files.createTempFile(Files.createDirectories(directory), "failure-", ".txt");
      Files.write(file, trace.toString().getBytes(UTF_8));
      failure.with(ErrorField.TRACE, file);
    } catch (IOException e) {
      failure.with(ErrorField.REMEDY, "The stack trace could not be saved in " + directory + ".");
    }
  }
}
