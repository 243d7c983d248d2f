package dev.weir.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A YAML block of the docs that is a whole pipeline file.
 *
 * @param page the name of its file, without the ending
 * @param number its place among the page's YAML blocks, from 1
 */
record DocumentedPipeline(String page, int number, String yaml) {
  /** Has a folder for each page, with the files that its pipelines read. */
  private static final Path INPUTS = Path.of("src/test/resources/page-inputs");

  private static final Pattern BLOCK = Pattern.compile("(?ms)^```yaml\n(.*?)^```");
  private static final Pattern WHOLE_PIPELINE = Pattern.compile("(?m)^pipeline:");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([A-Z_]+)}");

  static List<DocumentedPipeline> all() throws IOException {
    List<DocumentedPipeline> pipelines = new ArrayList<>();
    for (Path file : pages()) {
      String page = file.getFileName().toString().replace(".md", "");
      Matcher block = BLOCK.matcher(Files.readString(file));
      for (int number = 1; block.find(); number++) {
        if (WHOLE_PIPELINE.matcher(block.group(1)).find()) {
          pipelines.add(new DocumentedPipeline(page, number, block.group(1)));
        }
      }
    }
    return pipelines;
  }

  /** The Markdown files at the top of the checkout and in its docs. */
  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(Workspace.CHECKOUT);
        Stream<Path> docs = Files.walk(Workspace.CHECKOUT.resolve("docs"))) {
      return Stream.concat(top, docs).filter(DocumentedPipeline::isPage).toList();
    }
  }

  /** Writes the file beside its page's inputs, and gives each of its variables some value. */
  Path copyTo(Workspace workspace) throws IOException {
    VARIABLE
        .matcher(yaml)
        .results()
        .map(variable -> variable.group(1))
        .forEach(name -> workspace.environment.put(name, valueOf(name)));
    if (Files.isDirectory(INPUTS.resolve(page))) {
      workspace.copy(INPUTS.resolve(page));
    }
    return workspace.write("pipeline.yaml", yaml);
  }

  /** The name of the {@link PageContract} that runs this page's pipelines, if it has one. */
  String testName() {
    return page.replace("-", "") + "PageIT";
  }

  @Override
  public String toString() {
    return page + ".md, block " + number;
  }

  private static String valueOf(String variable) {
    return variable.endsWith("URL") ? "http://localhost:8080" : "localhost:9092";
  }

  private static boolean isPage(Path file) {
    return file.toString().endsWith(".md");
  }
}
