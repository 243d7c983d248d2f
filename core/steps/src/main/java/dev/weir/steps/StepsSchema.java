package dev.weir.steps;

import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.type.Type;
import dev.weir.yaml.PipelineSchema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JSON Schema of a file's {@code steps}. */
final class StepsSchema {
  private static final Map<String, Object> TEXT = PipelineSchema.of(String.class);

  /** YAML parses an expression such as {@code 0} or {@code true} as a number or a boolean. */
  private static final Map<String, Object> EXPRESSION =
      Map.of("type", List.of("string", "number", "boolean", "null"));

  private static final Map<String, Object> FIELDS =
      anyOf(TEXT, sorted(Map.of("type", "array", "items", TEXT, "minItems", 1)));

  private StepsSchema() {}

  static Map<String, Object> steps() {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<Object> oneKind = new ArrayList<>();
    for (StepKind kind : StepKind.values()) {
      properties.put(kind.key(), described(value(kind), kind.description()));
      oneKind.add(Map.of("required", List.of(kind.key())));
    }
    properties.put(
        StepsReader.NAME, described(TEXT, "Names the step in metrics and error records."));
    properties.put(
        StepsReader.ON_ERROR,
        described(PipelineSchema.of(ErrorPolicy.class), "What becomes of a record that fails."));
    properties.put(
        StepsReader.REQUIRED,
        described(FIELDS, "A record in which one of these is absent or null is an error record."));
    properties.put(
        StepsReader.OPTIONAL,
        described(FIELDS, "Fields that the input's schema, or all of its records, may lack."));
    Map<String, Object> step = new LinkedHashMap<>();
    step.put("type", "object");
    step.put("properties", properties);
    step.put("additionalProperties", false);
    step.put("oneOf", oneKind);
    return sorted(Map.of("type", List.of("array", "null"), "items", step));
  }

  private static Map<String, Object> value(StepKind kind) {
    return switch (kind) {
      case FILTER, CHECK -> EXPRESSION;
      case SET -> byField(EXPRESSION);
      case SELECT -> anyOf(FIELDS, byField(EXPRESSION));
      case RENAME -> byField(TEXT);
      case DROP -> FIELDS;
      case CAST ->
          byField(anyOf(PipelineSchema.of(Type.class), PipelineSchema.of(CastSettings.class)));
      case EXPLODE -> anyOf(TEXT, PipelineSchema.of(ActionReader.ExplodeSettings.class));
      case DEDUPE -> PipelineSchema.of(ActionReader.DedupeSettings.class);
    };
  }

  private static Map<String, Object> byField(Map<String, Object> value) {
    return sorted(Map.of("type", "object", "additionalProperties", value, "minProperties", 1));
  }

  private static Map<String, Object> anyOf(Map<String, Object> one, Map<String, Object> other) {
    return Map.of("anyOf", List.of(one, other));
  }

  private static Map<String, Object> described(Map<String, Object> schema, String description) {
    Map<String, Object> all = sorted(schema);
    all.put("description", description);
    return all;
  }

  /** Sorts the keys, since the order of {@code Map.of} differs from run to run. */
  private static Map<String, Object> sorted(Map<String, Object> schema) {
    return new TreeMap<>(schema);
  }
}
