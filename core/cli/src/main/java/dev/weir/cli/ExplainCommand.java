package dev.weir.cli;

import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.toolkit.text.Nearest;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "explain",
    description = "Explains an error code, or lists them all.",
    footer = {"  weir explain record.check.failed", "  weir explain"})
final class ExplainCommand extends Subcommand implements Runnable {

  @Parameters(arity = "0..1", paramLabel = "CODE", description = "As a failure shows it.")
  @Nullable String code;

  @Override
  public void run() {
    Map<String, ErrorCatalog.Entry> catalog = ErrorCatalog.load(getClass().getClassLoader());
    if (code == null) {
      TextTable<ErrorDescriptor> table =
          new TextTable<>(catalog.values().stream().map(ErrorCatalog.Entry::descriptor).toList());
      table.column("", ErrorDescriptor::code);
      table.column("", each -> each.projection().exitCode() + "  " + each.message());
      table.lines().stream().skip(1).forEach(this::print);
      return;
    }
    String wanted = code;
    ErrorCatalog.Entry entry = catalog.get(wanted);
    if (entry == null) {
      String suggestion =
          Nearest.to(wanted, catalog.keySet())
              .or(() -> catalog.keySet().stream().filter(each -> each.contains(wanted)).findFirst())
              .map(nearest -> "Did you mean " + nearest + "? ")
              .orElse("");
      throw CommandErrors.USAGE
          .because("there is no such error code")
          .with(ErrorField.REMEDY, suggestion + "weir explain lists all.");
    }
    print(wanted + ": " + entry.descriptor().message());
    CodeText.explanation(entry).forEach(this::printLabelled);
    CodeText.facts(entry.descriptor()).forEach(this::printLabelled);
  }

  private void printLabelled(String label, String text) {
    print("  %-13s %s".formatted(label + ":", text));
  }
}
