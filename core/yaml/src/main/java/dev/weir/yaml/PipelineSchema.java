package dev.weir.yaml;

import dev.weir.api.config.model.DefaultText;
import dev.weir.api.config.model.ScalarKind;
import dev.weir.api.config.model.SettingKey;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.factory.SinkFactory;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import dev.weir.toolkit.text.ValueJson;
import java.io.StringWriter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/**
 * The JSON Schema of pipeline files, derived from the settings records of the connectors on the
 * class path. A schema here is plain maps, lists, texts, numbers and booleans.
 */
public final class PipelineSchema {
  private static final String DURATION = "(\\d+(\\.\\d+)? ?(ms|s|m|h|d) ?)+";
  private static final String SIZE = "\\d+(\\.\\d+)? ?([KkMGT]i?)?B";

  private PipelineSchema() {}

  /**
   * The whole schema, as indented JSON.
   *
   * @param steps the schema of the value of {@code steps}, which is an array
   */
  public static String json(Map<String, ?> steps) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("$schema", "http://json-schema.org/draft-07/schema#");
    schema.put("title", "Weir pipeline");
    schema.putAll(object(sections(steps)));
    schema.put("type", "object");
    schema.put("required", List.of("source"));
    schema.put("oneOf", List.of(requiring("sink"), requiring("sinks")));
    schema.put("definitions", definitions());
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(new Indenting(), text)) {
      ValueJson.write(ordered(schema), json);
    }
    return text.toString();
  }

  /**
   * The schema of anything that {@link SettingsBinder#bind} takes. Its references resolve inside
   * {@link #json}.
   */
  public static Map<String, Object> of(Class<?> type) {
    return of(type, false, null);
  }

  private static Map<String, Object> sections(Map<String, ?> steps) {
    Map<String, Object> policy = Map.of(PipelineFile.ON_ERROR, of(ErrorPolicy.class));
    Map<String, Object> routing = new TreeMap<>(policy);
    routing.put(PipelineFile.WHEN, of(String.class));
    Map<String, Object> sections = new LinkedHashMap<>();
    sections.put("pipeline", of(PipelineSection.class));
    sections.put("source", choice(references("source", Factories.sources()), Map.of()));
    sections.put("format", choice(references("format", Factories.formats()), policy));
    sections.put("steps", steps);
    sections.put("sink", choice(references("sink", Factories.sinks()), policy));
    sections.put("sinks", mapOf(choice(references("sink", Factories.sinks()), routing)));
    sections.put("errors", errors());
    sections.put("checkpoint", of(CheckpointSettings.class));
    sections.put("retry", of(RetrySettings.class));
    sections.put("recovery", of(RecoverySettings.class));
    return sections;
  }

  private static Map<String, Object> errors() {
    Map<String, Object> destinations = references("sink", Factories.sinks());
    destinations.put(ErrorSection.FILE, of(ErrorSection.FileKeys.class));
    destinations.put(ErrorSection.DISCARD, object(Map.of()));
    destinations.put(ErrorSection.ORIGIN, object(Map.of()));
    Map<String, Object> limit =
        anyOf(Map.of("const", ErrorSection.NO_LIMIT), of(ErrorSection.LimitKeys.class));
    return record(
        ErrorSection.Keys.class,
        Map.of(),
        Map.of("to", choice(destinations, Map.of()), "limit", limit));
  }

  private static Map<String, Object> definitions() {
    Map<String, Object> definitions = new TreeMap<>();
    definitions.put("variable", Map.of("type", "string", "pattern", "\\$\\{"));
    Factories.sources()
        .forEach((name, source) -> definitions.put("source." + name, of(source.settingsType())));
    Factories.formats()
        .forEach((name, format) -> definitions.put("format." + name, of(format.settingsType())));
    Factories.sinks().forEach((name, sink) -> definitions.put("sink." + name, sink(sink)));
    return definitions;
  }

  private static Map<String, Object> sink(SinkFactory<?> factory) {
    Map<String, Map<String, Object>> batch =
        Connectors.declaresBatch(factory) ? Map.of() : Map.of(Connectors.BATCH, of(Batching.class));
    return record(factory.settingsType(), Map.of(), batch);
  }

  private static Map<String, Object> of(Type type, boolean isSize, @Nullable String defaultText) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      Map<String, Object> item = of(arguments[arguments.length - 1], false, null);
      return generic.getRawType().equals(Map.class)
          ? mapOf(item)
          : anyOf(Map.of("type", "array", "items", item), item);
    }
    Class<?> target = (Class<?>) type;
    if (target == Node.class) {
      return Map.of();
    }
    if (target == RowFormat.class) {
      return choice(references("format", Factories.formats()), Map.of());
    }
    if (target.isRecord()) {
      return record(
          target, defaultText == null ? Map.of() : DefaultText.entries(defaultText), Map.of());
    }
    ScalarKind kind = ScalarKind.of(target, isSize);
    Map<String, Object> schema = new TreeMap<>(scalar(kind, target));
    if (defaultText != null && kind != ScalarKind.SECRET && kind != ScalarKind.PATH) {
      Object value = kind.parse(defaultText, target);
      boolean isJson = value instanceof Boolean || value instanceof Number;
      schema.put(
          "default", isJson && !defaultText.equals(ScalarKind.UNLIMITED) ? value : defaultText);
    }
    return schema;
  }

  private static Map<String, Object> scalar(ScalarKind kind, Class<?> type) {
    return switch (kind) {
      case TEXT, SECRET, CHARACTER, PATH -> Map.of("type", List.of("string", "number", "boolean"));
      case CHARSET, ZONE, EXPRESSION, TYPE -> Map.of("type", "string");
      case BOOLEAN -> orVariable(Map.of("type", "boolean"));
      case INT -> orVariable(Map.of("type", "integer"));
      case LONG -> integerOr(ScalarKind.UNLIMITED);
      case DOUBLE, DECIMAL -> orVariable(Map.of("type", "number"));
      case DURATION -> orVariable(Map.of("type", "string", "pattern", "^" + DURATION + "$"));
      case CHOICE -> orVariable(Map.of("enum", ScalarKind.choices(type)));
      case SIZE -> integerOr(SIZE + "|" + ScalarKind.UNLIMITED);
      case SMALL_SIZE -> integerOr(SIZE);
    };
  }

  private static Map<String, Object> orVariable(Map<String, Object> schema) {
    return anyOf(schema, reference("variable"));
  }

  private static Map<String, Object> integerOr(String pattern) {
    return orVariable(
        Map.of("type", List.of("integer", "string"), "pattern", "^(" + pattern + ")$"));
  }

  /**
   * The schema of a settings record.
   *
   * @param defaults replace the defaults of some keys
   * @param ownSchemas replace the schemas of some keys, or add keys that the record lacks
   */
  private static Map<String, Object> record(
      Class<?> type, Map<String, String> defaults, Map<String, Map<String, Object>> ownSchemas) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (SettingKey key : SettingKey.allOf(type)) {
      String defaultText =
          defaults.containsKey(key.name()) ? defaults.get(key.name()) : key.defaultText();
      Map<String, Object> derived = of(key.type(), key.isSize(), defaultText);
      Map<String, Object> property = new TreeMap<>(ownSchemas.getOrDefault(key.name(), derived));
      if (!key.description().isEmpty()) {
        property.put("description", key.description());
      }
      properties.put(key.name(), property);
      if (defaultText == null && key.isRequired()) {
        required.add(key.name());
      }
    }
    ownSchemas.forEach(properties::putIfAbsent);
    Map<String, Object> schema = object(properties);
    if (!required.isEmpty()) {
      schema.put("type", "object");
      schema.put("required", required);
    }
    return schema;
  }

  /** One of the options with its settings, or just its name. */
  private static Map<String, Object> choice(
      Map<String, Object> options, Map<String, Object> siblings) {
    Map<String, Object> properties = new LinkedHashMap<>(options);
    properties.putAll(siblings);
    Map<String, Object> schema = object(properties);
    schema.put("type", "object");
    Set<String> names = options.keySet();
    schema.put("oneOf", names.stream().map(PipelineSchema::requiring).toList());
    return anyOf(schema, Map.of("enum", List.copyOf(names)));
  }

  /** A reference to the settings of each source, format or sink, by its key. */
  private static Map<String, Object> references(String kind, Map<String, ?> factories) {
    Map<String, Object> references = new TreeMap<>();
    factories.keySet().forEach(name -> references.put(name, reference(kind + "." + name)));
    return references;
  }

  private static Map<String, Object> object(Map<String, Object> properties) {
    Map<String, Object> schema = new LinkedHashMap<>();
    schema.put("type", List.of("object", "null"));
    schema.put("properties", properties);
    schema.put("additionalProperties", false);
    return schema;
  }

  private static Map<String, Object> mapOf(Map<String, Object> value) {
    return Map.of("type", "object", "additionalProperties", value);
  }

  private static Map<String, Object> anyOf(Map<String, Object> one, Map<String, Object> other) {
    return Map.of("anyOf", List.of(one, other));
  }

  private static Map<String, Object> requiring(String key) {
    return Map.of("required", List.of(key));
  }

  private static Map<String, Object> reference(String definition) {
    return Map.of("$ref", "#/definitions/" + definition);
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
        ? items.stream().map(PipelineSchema::ordered).toList()
        : value;
  }

  private static final class Indenting extends ObjectWriteContext.Base {
    @Override
    public PrettyPrinter getPrettyPrinter() {
      return new DefaultPrettyPrinter();
    }
  }
}
