package dev.weir.acceptance;

import dev.weir.cli.Weir;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code weir errors list} shows, as lines of each record's code and content. */
public final class ErrorList {
  private ErrorList() {}

  /** The content is the text of the original message. */
  public static List<String> ofMessages(Path file, Path dataDirectory)
      throws IOException, InterruptedException {
    return of(file, dataDirectory, error -> error.at("/original/value/text").asString());
  }

  public static List<String> of(Path file, Path dataDirectory, Function<JsonNode, String> content)
      throws IOException, InterruptedException {
    Process weir =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Weir.class.getName(),
                "errors",
                "list",
                file.toString(),
                "--json",
                "--data-dir=" + dataDirectory)
            .redirectError(Redirect.INHERIT)
            .start();
    List<String> lines =
        JsonMapper.shared()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(weir.getInputStream())
            .readAll()
            .stream()
            .map(error -> error.path("code").asString() + " " + content.apply(error))
            .toList();
    if (weir.waitFor() != 0) {
      throw new IllegalStateException("weir errors list exited with " + weir.exitValue());
    }
    return lines;
  }
}
