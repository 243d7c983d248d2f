package dev.weir.cli;

import dev.weir.api.config.Nearest;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Explains an error code, or lists them all.",
    footer = {"  weir explain record.check.failed", "  weir explain"})
final class ExplainCommand implements Runnable {
  private final Terminal terminal;

  @Parameters(arity = "0..1", paramLabel = "CODE", description = "As a failure shows it.")
  @Nullable String code;

  ExplainCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    Map<String, ErrorDescriptor> catalog = Catalog.byCode();
    if (code == null) {
      list(catalog.values());
      return;
    }
    ErrorDescriptor descriptor = catalog.get(code);
    if (descriptor == null) {
      throw CommandErrors.USAGE
          .because("there is no such error code")
          .with(ErrorField.REMEDY, suggestion(code, catalog.keySet()) + "weir explain lists all.");
    }
    explain(descriptor);
  }

  private static String suggestion(String wrong, Collection<String> codes) {
    return Nearest.to(wrong, codes)
        .or(() -> codes.stream().filter(known -> known.contains(wrong)).findFirst())
        .map(nearest -> "Did you mean " + nearest + "? ")
        .orElse("");
  }

  private void list(Collection<ErrorDescriptor> descriptors) {
    int width = descriptors.stream().mapToInt(each -> each.code().length()).max().orElse(0);
    for (ErrorDescriptor each : descriptors) {
      String padding = " ".repeat(width - each.code().length() + 2);
      terminal.print(each.code() + padding + each.projection().exitCode() + "  " + each.message());
    }
  }

  private void explain(ErrorDescriptor descriptor) {
    terminal.print(descriptor.code() + ": " + descriptor.message());
    terminal.print("  What happens: " + consequence(descriptor));
    terminal.print("  What to do:   " + descriptor.advice());
    terminal.print("  Class:        " + lowerCase(descriptor.failureClass()));
    terminal.print("  Hint:         " + lowerCase(descriptor.hint()));
    terminal.print("  Exit code:    " + descriptor.projection().exitCode());
    terminal.print("  HTTP status:  " + descriptor.projection().httpStatus());
  }

  private static String consequence(ErrorDescriptor descriptor) {
    return switch (descriptor.failureClass()) {
      case RECORD ->
          "The stage's on_error decides: keep it as an error record, skip it, or stop the run.";
      case RETRYABLE ->
          descriptor.hint().isFatalAtFirstStart()
              ? "At first start the run fails. Later, Weir tries again with growing delays."
              : "Weir tries again with growing delays, up to recovery.max_retries times.";
      case FATAL -> "The command ends, and does not try again.";
    };
  }

  private static String lowerCase(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
