package dev.weir.acceptance.campaign;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads a file sink's output. A partly written line fails the read, as it would for a consumer. */
final class JsonLines {
  private JsonLines() {}

  static List<String> in(Path directory, Function<JsonNode, String> content) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        for (String line : Files.readAllLines(file)) {
          rows.add(content.apply(JsonMapper.shared().readTree(line)));
        }
      }
    }
    return rows;
  }

  /** These fields of an object, joined by {@code |}. */
  static String values(JsonNode object, String... fields) {
    return Stream.of(fields).map(field -> object.path(field).asString()).collect(joining("|"));
  }
}
