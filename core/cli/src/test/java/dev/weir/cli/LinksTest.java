package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The relative links of the README, the changelog and the docs. */
final class LinksTest {
  private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern LINK = Pattern.compile("(?:]\\(|src=\")(?!https?:)([^)\"\\s]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");

  @Test
  void eachLinkLeadsToItsFileAndHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page : DocumentedPipeline.pages()) {
      for (String link : find(LINK, page).toList()) {
        if (!resolves(page, link)) {
          broken.add(page.getFileName() + ": " + link);
        }
      }
    }

    assertThat(broken).isEmpty();
  }

  @Test
  void readmeLinksToEachPage() throws IOException {
    Path readme = Workspace.CHECKOUT.resolve("README.md");
    List<Path> linked = find(LINK, readme).map(link -> fileOf(readme, link)).toList();

    assertThat(DocumentedPipeline.pages())
        .filteredOn(page -> page.getParent().endsWith("docs"))
        .isNotEmpty()
        .isSubsetOf(linked);
  }

  private static boolean resolves(Path page, String link) throws IOException {
    Path file = fileOf(page, link);
    int hash = link.indexOf('#');
    return Files.exists(file)
        && (hash < 0
            || find(HEADING, file)
                .map(LinksTest::anchorOf)
                .anyMatch(link.substring(hash + 1)::equals));
  }

  private static Path fileOf(Path page, String link) {
    return link.startsWith("#") ? page : page.resolveSibling(link.replaceFirst("#.*", ""));
  }

  /** By GitHub's rule. */
  private static String anchorOf(String heading) {
    return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
  }

  private static Stream<String> find(Pattern pattern, Path page) throws IOException {
    String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
    return pattern.matcher(prose).results().map(match -> match.group(1));
  }
}
