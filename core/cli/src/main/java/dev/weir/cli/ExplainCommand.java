package dev.weir.cli;

import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.ErrorField;
import dev.weir.toolkit.text.Nearest;
import java.util.Collection;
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
      list(catalog.values().stream().map(ErrorCatalog.Entry::descriptor).toList());
      return;
    }
    ErrorCatalog.Entry entry = catalog.get(code);
    if (entry == null) {
      throw CommandErrors.USAGE
          .because("there is no such error code")
          .with(ErrorField.REMEDY, suggestion(code, catalog.keySet()) + "weir explain lists all.");
    }
    explain(entry);
  }

  private static String suggestion(String wrong, Collection<String> codes) {
    return Nearest.to(wrong, codes)
        .or(() -> codes.stream().filter(known -> known.contains(wrong)).findFirst())
        .map(nearest -> "Did you mean " + nearest + "? ")
        .orElse("");
  }

  private void list(Collection<ErrorDescriptor> descriptors) {
    TextTable table = new TextTable();
    table.add(descriptors.stream().map(ErrorDescriptor::code).toList());
    table.add(
        descriptors.stream()
            .map(each -> each.projection().exitCode() + "  " + each.message())
            .toList());
    table.lines().forEach(terminal()::print);
  }

  private void explain(ErrorCatalog.Entry entry) {
    ErrorDescriptor descriptor = entry.descriptor();
    terminal().print(descriptor.code() + ": " + descriptor.message());
    CodeText.explanation(entry).forEach(this::printLabelled);
    CodeText.facts(descriptor).forEach(this::printLabelled);
  }

  private void printLabelled(String label, String text) {
    terminal().print("  %-13s %s".formatted(label + ":", text));
  }
}
