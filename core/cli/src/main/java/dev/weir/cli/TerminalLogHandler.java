package dev.weir.cli;

import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Shows Weir's own log, a line for each entry. Libraries' logs may quote records, and are off. */
final class TerminalLogHandler extends Handler implements AutoCloseable {
  private static final Logger WEIR = Logger.getLogger("dev.weir");

  private final Formatter formatter = new SimpleFormatter();
  private final Terminal terminal;

  /** Replaces all other handlers. */
  TerminalLogHandler(Terminal terminal) {
    this.terminal = terminal;
    LogManager.getLogManager().reset();
    WEIR.addHandler(this);
  }

  @Override
  public void publish(LogRecord entry) {
    boolean warns = entry.getLevel().intValue() >= Level.WARNING.intValue();
    terminal.printMessage(
        (warns ? "WARNING " : "") + Terminal.escape(formatter.formatMessage(entry)));
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    WEIR.removeHandler(this);
  }
}
