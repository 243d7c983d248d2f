package dev.weir.yaml;

import dev.weir.toolkit.text.ValueJson;
import java.io.StringWriter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/** Writes a schema as indented JSON. */
final class SchemaJson extends ObjectWriteContext.Base {
  private SchemaJson() {}

  static String of(Map<String, ?> schema) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(new SchemaJson(), text)) {
      ValueJson.write(ordered(schema), json);
    }
    return text.toString();
  }

  @Override
  public PrettyPrinter getPrettyPrinter() {
    return new DefaultPrettyPrinter();
  }

  /** Sorts each map that has no order of its own, so that every run prints the same text. */
  private static Object ordered(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy =
          map instanceof SequencedMap ? new LinkedHashMap<>() : new TreeMap<>();
      map.forEach((key, member) -> copy.put(key, ordered(member)));
      return copy;
    }
    return value instanceof Collection<?> items
        ? items.stream().map(SchemaJson::ordered).toList()
        : value;
  }
}
