package dev.weir.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.error.Cause;
import dev.weir.api.error.ErrorCatalog;
import dev.weir.api.error.ErrorDescriptor;
import dev.weir.api.error.Errors;
import dev.weir.api.error.Projection;
import dev.weir.api.error.RecoveryHint;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog holds every code, and the command, the reference page and the pins agree with it. */
final class CatalogTest {
  private static final Map<String, ErrorCatalog.Entry> CATALOG =
      ErrorCatalog.load(Weir.class.getClassLoader());
  private static final Path PAGE = Workspace.CHECKOUT.resolve("docs/codes.md");
  private static final String REWRITE = "weir.rewrite";

  /** The first argument, and the code if that is a literal. */
  private static final Pattern CONSTRUCTION =
      Pattern.compile("new ErrorDescriptor\\(\\s*\"?([^\",]*)");

  @TempDir Path directory;

  @Test
  void everyCodeKeepsItsClassHintAndProjections() throws IOException {
    List<String> actual =
        CATALOG.values().stream()
            .map(ErrorCatalog.Entry::descriptor)
            .map(each -> each.code() + " " + String.join(" ", CodeText.facts(each).values()))
            .toList();

    try (InputStream pins = getClass().getResourceAsStream("/pinned-codes.txt")) {
      assertThat(new String(pins.readAllBytes(), ISO_8859_1).lines())
          .filteredOn(line -> !line.isBlank() && !line.startsWith("#"))
          .map(line -> line.replaceAll(" +", " "))
          .as("pinned-codes.txt")
          .containsExactlyInAnyOrderElementsOf(actual);
    }
  }

  /** By the sources, so that it also sees a module which the command does not have. */
  @Test
  void everyDescriptorOfEveryModuleIsInTheCatalog() throws IOException {
    List<String> constructed = new ArrayList<>();
    try (Stream<Path> files = Files.find(Workspace.CHECKOUT, 20, (file, _) -> isProduct(file))) {
      for (Path file : files.toList()) {
        CONSTRUCTION
            .matcher(Files.readString(file))
            .results()
            .forEach(match -> constructed.add(match.group(1)));
      }
    }

    assertThat(constructed).containsExactlyInAnyOrderElementsOf(CATALOG.keySet());
  }

  @Test
  void explainGivesEveryCodeACauseAndWhatToDo() {
    Workspace workspace = new Workspace(directory);

    assertThat(workspace.weir("explain").exits(0).out().lines())
        .map(line -> line.substring(0, line.indexOf(' ')))
        .containsExactlyElementsOf(CATALOG.keySet());
    CATALOG.forEach(
        (code, entry) -> {
          assertThat(List.of(entry.cause(), entry.descriptor().advice()))
              .as(code)
              .allMatch(text -> text.endsWith("."));
          assertThat(workspace.weir("explain", code).exits(0).out())
              .contains(entry.descriptor().message(), entry.cause(), entry.descriptor().advice());
        });
  }

  @Test
  void theReferencePageIsTheCatalog() throws IOException {
    String page = page();
    if (Boolean.getBoolean(REWRITE)) {
      Files.writeString(PAGE, page);
    }

    assertThat(PAGE).as("the page, which -D%s=true writes anew", REWRITE).hasContent(page);
  }

  @Test
  void aJarOfOthersAddsItsCodes() throws IOException {
    assertThat(loadWith(LedgerErrors.class))
        .containsAllEntriesOf(CATALOG)
        .containsEntry(
            "record.period.closed",
            new ErrorCatalog.Entry(LedgerErrors.PERIOD_CLOSED, "The month is closed."));
  }

  @Test
  void aCodeCannotBeDefinedTwice() {
    assertThatThrownBy(() -> loadWith(Usurper.class))
        .hasMessageContaining("Usurper defines core.internal.failure a second time");
  }

  private Map<String, ErrorCatalog.Entry> loadWith(Class<?> catalog) throws IOException {
    new Workspace(directory)
        .write("META-INF/services/" + ErrorCatalog.class.getName(), catalog.getName());
    URL[] classPath = {directory.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(classPath, getClass().getClassLoader())) {
      return ErrorCatalog.load(loader);
    }
  }

  private static boolean isProduct(Path file) {
    String name = Workspace.CHECKOUT.relativize(file).toString();
    return name.contains("/src/main/java/")
        && !name.startsWith("examples/connector/")
        && name.endsWith(".java")
        && !name.endsWith("/ErrorDescriptor.java");
  }

  private static String page() {
    StringBuilder page =
        new StringBuilder(
            """
            # Error codes

            Every failure has one of these codes, which keep their meaning from release to release. `weir explain CODE` prints
            an entry. [Errors](errors.md) covers the classes and exit codes, and [Delivery](delivery.md#outages) the hints. The gRPC
            column gives the status in a reply's payload, and then that of the transport.

            This page is [generated](testing.md#error-codes-and-secrets) from the catalog.

            """);
    var labels = CodeText.facts(Errors.INTERNAL_FAILURE).keySet();
    page.append(row("Code", labels.stream())).append(row("---", labels.stream().map(_ -> "---")));
    CATALOG.forEach(
        (code, entry) ->
            page.append(
                row(
                    "[`%s`](#%s)".formatted(code, code.replace(".", "")),
                    CodeText.facts(entry.descriptor()).values().stream())));
    CATALOG.forEach(
        (code, entry) -> {
          page.append("\n## %s\n\n%s.\n\n".formatted(code, entry.descriptor().message()));
          CodeText.explanation(entry)
              .forEach((label, text) -> page.append("- **%s:** %s\n".formatted(label, text)));
        });
    return page.toString();
  }

  private static String row(String first, Stream<String> others) {
    return others.collect(joining(" | ", "| " + first + " | ", " |\n"));
  }

  public static final class LedgerErrors implements ErrorCatalog {
    @Cause("The month is closed.")
    public static final ErrorDescriptor PERIOD_CLOSED =
        new ErrorDescriptor(
            "record.period.closed", RecoveryHint.NEVER, Projection.BAD_RECORD, "Late", "Reopen.");
  }

  public static final class Usurper implements ErrorCatalog {
    public static final ErrorDescriptor TAKEN = Errors.INTERNAL_FAILURE;
  }
}
