package dev.weir.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class PipelineSchemaTest extends YamlCase {
  private final String json = PipelineSchema.json(Map.of("type", "array"));
  private Node schema;

  @BeforeEach
  void parseSchema() {
    schema = parse(json.replace("${", "$${"));
    assertThat(found()).isEmpty();
  }

  @Test
  void connectorsKeysComeFromItsRecord() {
    Node clickHouse = schema.get("definitions").get("sink.clickhouse");

    assertThat(((Node.Sequence) clickHouse.get("required")).items())
        .extracting(item -> text(item))
        .containsExactly("table");
    assertThat(text(clickHouse, "additionalProperties")).isEqualTo("false");
    assertThat(text(clickHouse, "properties", "user", "description"))
        .isEqualTo("The user who inserts.");
    assertThat(text(clickHouse, "properties", "connect_timeout", "default")).isEqualTo("5s");
    assertThat(text(clickHouse, "properties", "batch", "properties", "max_rows", "default"))
        .isEqualTo("250000");
  }

  @Test
  void stepsArePluggedIn() {
    assertThat(text(schema, "properties", "steps", "type")).isEqualTo("array");
  }

  @Test
  void everyReferenceHasItsDefinition() {
    assertThat(Pattern.compile("#/definitions/([^\"]+)").matcher(json).results())
        .isNotEmpty()
        .allSatisfy(match -> assertThat(schema.get("definitions").get(match.group(1))).isNotNull());
  }

  private static String text(Node node, String... keys) {
    for (String key : keys) {
      node = node.get(key);
    }
    return ((Node.Scalar) node).text();
  }
}
