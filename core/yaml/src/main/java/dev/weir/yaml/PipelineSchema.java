package dev.weir.yaml;

import dev.weir.api.config.ConnectorFactory;
import dev.weir.api.config.SinkFactory;
import dev.weir.api.config.model.Quantities;
import dev.weir.api.config.model.ScalarKind;
import dev.weir.api.config.model.SettingsRecord;
import dev.weir.api.error.ErrorPolicy;
import dev.weir.api.format.RowFormat;
import dev.weir.api.sink.Batching;
import dev.weir.api.tuning.CheckpointSettings;
import dev.weir.api.tuning.RecoverySettings;
import dev.weir.api.tuning.RetrySettings;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.Charset;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The JSON Schema of pipeline files, derived from the settings records of the connectors on the
 * class path. A schema here is plain maps, lists, texts, numbers and booleans.
 */
public final class PipelineSchema {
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
    return SchemaJson.of(schema);
  }

  /**
   * The schema of anything that {@link SettingsBinder#bind} takes. Its references resolve inside
   * {@link #json}.
   */
  public static Map<String, Object> of(Class<?> type) {
    return of(type, false, null);
  }

  private static Map<String, Object> sections(Map<String, ?> steps) {
    Map<String, Object> policy = Map.of(Sections.ON_ERROR, of(ErrorPolicy.class));
    Map<String, Object> routing = new TreeMap<>(policy);
    routing.put(Sections.WHEN, of(String.class));
    Map<String, Object> sections = new LinkedHashMap<>();
    sections.put("pipeline", of(PipelineSection.class));
    sections.put("source", choice(references("source", Connectors.sources()), Map.of()));
    sections.put("format", choice(references("format", Connectors.formats()), policy));
    sections.put("steps", steps);
    sections.put("sink", choice(references("sink", Connectors.sinks()), policy));
    sections.put("sinks", mapOf(choice(references("sink", Connectors.sinks()), routing)));
    sections.put("errors", errors());
    sections.put("checkpoint", of(CheckpointSettings.class));
    sections.put("retry", of(RetrySettings.class));
    sections.put("recovery", of(RecoverySettings.class));
    return sections;
  }

  private static Map<String, Object> errors() {
    Map<String, Object> destinations = references("sink", Connectors.sinks());
    destinations.put(ErrorSection.FILE, of(ErrorSection.FileKeys.class));
    destinations.put(ErrorSection.DISCARD, object(Map.of()));
    destinations.put(ErrorSection.ORIGIN, object(Map.of()));
    Map<String, Object> limit =
        anyOf(Map.of("const", ErrorSection.NO_LIMIT), of(ErrorSection.LimitKeys.class));
    return record(
        new SettingsRecord(ErrorSection.Keys.class, null),
        Map.of("to", choice(destinations, Map.of()), "limit", limit));
  }

  private static Map<String, Object> definitions() {
    Map<String, Object> definitions = new TreeMap<>();
    definitions.put("variable", Map.of("type", "string", "pattern", "\\$\\{"));
    Connectors.sources()
        .forEach((name, source) -> definitions.put("source." + name, of(source.settingsType())));
    Connectors.formats()
        .forEach((name, format) -> definitions.put("format." + name, of(format.settingsType())));
    Connectors.sinks().forEach((name, sink) -> definitions.put("sink." + name, sink(sink)));
    return definitions;
  }

  private static Map<String, Object> sink(SinkFactory<?> factory) {
    return record(
        new SettingsRecord(factory),
        Connectors.declaresBatch(factory)
            ? Map.of()
            : Map.of(Connectors.BATCH, of(Batching.class)));
  }

  private static Map<String, Object> of(Type type, boolean isSize, @Nullable Object base) {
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
      return choice(references("format", Connectors.formats()), Map.of());
    }
    if (target.isRecord()) {
      return record(new SettingsRecord(target, base), Map.of());
    }
    ScalarKind kind = ScalarKind.of(target, isSize);
    return kind.isText()
        ? scalar(kind, target)
        : anyOf(scalar(kind, target), reference("variable"));
  }

  private static Map<String, Object> scalar(ScalarKind kind, Class<?> type) {
    return switch (kind) {
      case TEXT, SECRET, CHARACTER, PATH -> Map.of("type", List.of("string", "number", "boolean"));
      case CHARSET, ZONE, EXPRESSION, TYPE -> Map.of("type", "string");
      case BOOLEAN -> Map.of("type", "boolean");
      case INT -> Map.of("type", "integer");
      case LONG -> integerOr(ScalarKind.UNLIMITED);
      case DOUBLE, DECIMAL -> Map.of("type", "number");
      case DURATION -> Map.of("type", "string", "pattern", "^" + Quantities.DURATION + "$");
      case CHOICE -> Map.of("enum", ScalarKind.choices(type));
      case SIZE -> integerOr(Quantities.SIZE + "|" + ScalarKind.UNLIMITED);
      case SMALL_SIZE -> integerOr(Quantities.SIZE);
    };
  }

  /** A default as a file would write it, or null unless it is a single value that may be shown. */
  private static @Nullable Object written(@Nullable Object value) {
    return switch (value) {
      case Long number when number == Long.MAX_VALUE -> ScalarKind.UNLIMITED;
      case String _, Boolean _, Number _ -> value;
      case Character _, Charset _, ZoneId _ -> String.valueOf(value);
      case Duration duration -> Quantities.written(duration);
      case Enum<?> constant -> ScalarKind.choiceOf(constant.name());
      case null, default -> null;
    };
  }

  private static Map<String, Object> integerOr(String pattern) {
    return Map.of("type", List.of("integer", "string"), "pattern", "^(" + pattern + ")$");
  }

  /** {@code ownSchemas} replace the schemas of some keys, or add keys that the record lacks. */
  private static Map<String, Object> record(
      SettingsRecord settings, Map<String, Map<String, Object>> ownSchemas) {
    Map<String, Object> properties = new LinkedHashMap<>();
    List<String> required = new ArrayList<>();
    for (SettingsRecord.Key key : settings.keys().values()) {
      Map<String, Object> property =
          new TreeMap<>(
              ownSchemas.getOrDefault(
                  key.name(), of(key.type(), key.isSize(), key.defaultValue())));
      if (!key.description().isEmpty()) {
        property.put("description", key.description());
      }
      property.computeIfAbsent("default", _ -> written(key.defaultValue()));
      properties.put(key.name(), property);
      if (key.isRequired()) {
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

  private static Map<String, Object> references(
      String kind, Map<String, ? extends ConnectorFactory<?>> factories) {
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
}
