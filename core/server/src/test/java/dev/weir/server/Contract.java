package dev.weir.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.type.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Holds replies to the OpenAPI document: each has just the fields that it lists, of their types.
 */
final class Contract {
  private final Row document;

  Contract(Row document) {
    this.document = document;
  }

  void check(String method, String path, int status, String contentType, Row body) {
    Row paths = (Row) document.get("paths");
    Row operation =
        paths.keySet().stream()
            .filter(template -> path.matches(template.replaceAll("\\{\\w+}", "[^/]+")))
            .map(template -> (Row) ((Row) paths.get(template)).get(method))
            .filter(found -> found != null)
            .findFirst()
            .orElse(null);
    Row response =
        operation == null
            ? Row.of("$ref", "#/components/responses/Problem")
            : (Row) ((Row) operation.get("responses")).get(status == 200 ? "200" : "default");
    Row content = (Row) resolve(response).get("content");
    assertThat(content).containsOnlyKeys(contentType);
    check(body, (Row) ((Row) content.get(contentType)).get("schema"), path);
  }

  private void check(Object value, Row reference, String where) {
    Row schema = resolve(reference);
    if (schema.get("oneOf") instanceof List<?> choices) {
      check(value, (Row) (value == null ? choices.getLast() : choices.getFirst()), where);
      return;
    }
    Object type = schema.containsKey("allOf") ? "object" : schema.get("type");
    if (type != null) {
      List<?> types = type instanceof List<?> several ? several : List.of(type);
      assertThat(types).as(where).anyMatch(each -> isOf(value, (String) each));
    }
    if (schema.get("enum") instanceof List<?> allowed) {
      assertThat(value).as(where).isIn(allowed);
    }
    if (value instanceof List<?> items && schema.get("items") instanceof Row itemSchema) {
      items.forEach(item -> check(item, itemSchema, where + "[]"));
    }
    Map<String, Object> properties = properties(schema);
    if (value instanceof Row row && !properties.isEmpty()) {
      assertThat(row.keySet()).as(where).containsExactlyInAnyOrderElementsOf(properties.keySet());
      row.forEach((name, field) -> check(field, (Row) properties.get(name), where + "." + name));
    }
  }

  private Map<String, Object> properties(Row schema) {
    Map<String, Object> all = new HashMap<>();
    if (schema.get("properties") instanceof Row own) {
      all.putAll(own);
    }
    if (schema.get("allOf") instanceof List<?> parts) {
      parts.forEach(part -> all.putAll(properties(resolve((Row) part))));
    }
    return all;
  }

  private Row resolve(Row node) {
    return node.get("$ref") instanceof String pointer
        ? resolve((Row) ServerFixture.at(document, pointer.substring(2).replace('/', '.')))
        : node;
  }

  private static boolean isOf(Object value, String type) {
    return switch (type) {
      case "null" -> value == null;
      case "string" -> value instanceof String;
      case "boolean" -> value instanceof Boolean;
      case "integer" -> value instanceof Long;
      case "number" -> value instanceof Number;
      case "array" -> value instanceof List;
      case "object" -> value instanceof Row;
      default -> throw new AssertionError("Not a type of JSON Schema: " + type);
    };
  }
}
