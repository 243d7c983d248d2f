package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.error.WeirException;
import java.io.PrintWriter;
import java.util.HexFormat;
import java.util.Locale;

/**
 * The command's two output streams. Results go to standard output, and everything else to standard
 * error, which may end with a progress line. All text is escaped, so that it cannot control the
 * terminal. Thread-safe.
 */
final class Terminal {
  private static final String ERASE_LINE = "\r\033[K";

  // A line that wraps could not be erased.
  private static final String WRAP_OFF = "\033[?7l";
  private static final String WRAP_ON = "\033[?7h";

  final PrintWriter out;
  final PrintWriter err;

  /** True if {@code err} is a terminal. */
  final boolean isInteractive;

  private boolean showsProgress;

  Terminal(PrintWriter out, PrintWriter err, boolean isInteractive) {
    this.out = out;
    this.err = err;
    this.isInteractive = isInteractive;
  }

  /** The launcher sets {@code weir.terminal}, since Java cannot tell what standard error is. */
  static Terminal ofProcess() {
    return new Terminal(
        new PrintWriter(System.out, true, UTF_8),
        new PrintWriter(System.err, true, UTF_8),
        Boolean.getBoolean("weir.terminal"));
  }

  /** Writes lines to standard output. */
  void print(String text) {
    write(out, text);
  }

  /** Writes lines to standard error. */
  void printMessage(String text) {
    write(err, text);
  }

  /** Shows a failure and its suppressed failures, and returns its exit code. */
  int fail(WeirException failure, boolean verbose) {
    printMessage(failure.render(verbose));
    int count = 1;
    for (Throwable suppressed : failure.getSuppressed()) {
      if (suppressed instanceof WeirException other) {
        printMessage("\n" + other.render(verbose));
        count++;
      }
    }
    if (count > 1) {
      printMessage("\n" + count + " problems.");
    }
    return failure.descriptor().projection().exitCode();
  }

  /** Shows a line that the next output replaces. */
  synchronized void showProgress(String line) {
    err.print(ERASE_LINE + WRAP_OFF + escape(line) + WRAP_ON);
    err.flush();
    showsProgress = true;
  }

  /** Formats numbers in the same way in every locale. */
  @SuppressWarnings("AnnotateFormatMethod")
  static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }

  /** Escapes control and invisible characters as JSON does, so that JSON stays valid. */
  static String escape(String text) {
    StringBuilder escaped = new StringBuilder(text.length());
    for (int codePoint : text.codePoints().toArray()) {
      if (isVisible(codePoint)) {
        escaped.appendCodePoint(codePoint);
      } else {
        for (char unit : Character.toChars(codePoint)) {
          escaped.append("\\u").append(HexFormat.of().toHexDigits(unit));
        }
      }
    }
    return escaped.toString();
  }

  private static boolean isVisible(int codePoint) {
    return switch (Character.getType(codePoint)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          false;
      default -> true;
    };
  }

  private synchronized void write(PrintWriter stream, String text) {
    if (showsProgress) {
      err.print(ERASE_LINE);
      err.flush();
      showsProgress = false;
    }
    text.lines().forEach(line -> stream.append(escape(line)).append('\n'));
    stream.flush();
  }
}
