package dev.weir;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;

/** A bug's causes may quote records, so its trace goes to a file that only the owner can read. */
public final class BugTrace {
  private BugTrace() {}

  /** If the failure is a bug whose trace is not kept yet, keeps it and names the file in it. */
  public static void keep(WeirException failure, Path directory) {
    if (!failure.descriptor().equals(Errors.INTERNAL_FAILURE)
        || failure.field(ErrorField.TRACE) != null) {
      return;
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    try {
      // Temporary files are made for their owner alone.
      Path file = Files.createTempFile(Files.createDirectories(directory), "failure-", ".txt");
      Files.write(file, trace.toString().getBytes(UTF_8));
      failure.with(ErrorField.TRACE, file);
    } catch (IOException e) {
      failure.with(ErrorField.REMEDY, "The stack trace could not be saved in " + directory + ".");
    }
  }
}
