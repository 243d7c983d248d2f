package dev.weir.yaml;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import dev.weir.api.config.model.DefaultText;
import dev.weir.api.config.model.ScalarKind;
import dev.weir.api.config.model.SettingKey;
import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.format.RowFormat;
import dev.weir.toolkit.text.Nearest;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Converts nodes to the types that {@link dev.weir.api.config} lists. A setting may also be a
 * {@link Node}, which the caller then reads itself. A method that returns null has added a problem.
 */
public final class SettingsBinder {
  private final Problems problems;

  public SettingsBinder(Problems problems) {
    this.problems = problems;
  }

  /** A settings record, or a single value such as a {@code String}, an enum or a {@code Type}. */
  public <T> @Nullable T bind(Node node, Class<T> type) {
    return type.cast(value(node, type, false, null));
  }

  /** A record in which every key has a default. It has only those if the node is invalid. */
  <R extends Record> R bindOrDefaults(Node node, Class<R> type) {
    R bound = bind(node, type);
    return bound != null ? bound : requireNonNull(bind(Node.Scalar.nothing(node.location()), type));
  }

  /** {@code base} with the keys that the node sets; unchanged if the node is null or invalid. */
  @SuppressWarnings("unchecked") // A record's class is final.
  public <R extends Record> R override(R base, @Nullable Node node) {
    Object changed = node == null ? null : value(node, base.getClass(), false, base);
    return changed == null ? base : (R) changed;
  }

  /** A mapping's entries. No value counts as an empty mapping. */
  public @Nullable Map<String, Node> entries(Node node) {
    return mapping(node, "");
  }

  private @Nullable Map<String, Node> mapping(Node node, String moreAdvice) {
    if (node instanceof Node.Mapping mapping) {
      return mapping.entries();
    }
    if (node.isNull()) {
      return Map.of();
    }
    problems.invalid(
        node.location(),
        "must be keys with values",
        "Write key: value, with a space after the colon, on indented lines or inside { }."
            + moreAdvice);
    return null;
  }

  /** A mapping's entries with these keys. Any other key is reported, and left out. */
  public @Nullable Map<String, Node> entries(Node node, Collection<String> keys) {
    Map<String, Node> all = mapping(node, keys.isEmpty() ? "" : " " + Nearest.offer(keys));
    if (all == null) {
      return null;
    }
    Map<String, Node> known = new LinkedHashMap<>();
    all.forEach(
        (key, value) -> {
          if (keys.contains(key)) {
            known.put(key, value);
          } else {
            problems.unknown(value.location(), "key", key, keys);
          }
        });
    return known;
  }

  private @Nullable Object value(Node node, Type type, boolean isSize, @Nullable Object base) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(Map.class)) {
        return map(node, arguments[0], arguments[1]);
      }
      List<Object> items = items(node, arguments[0]);
      boolean isSet = items != null && generic.getRawType().equals(Set.class);
      return isSet ? Collections.unmodifiableSet(new LinkedHashSet<>(items)) : items;
    }
    Class<?> target = (Class<?>) type;
    if (target == Node.class) {
      return node;
    }
    if (target == RowFormat.class) {
      Choice choice = Choice.of(node, "format", Factories.formats().keySet(), List.of(), problems);
      return choice == null ? null : new Connectors(problems).writer(choice);
    }
    return target.isRecord()
        ? record(node, target, base, List.of(), components -> newRecord(target, components))
        : scalar(node, target, isSize);
  }

  private @Nullable Object scalar(Node node, Class<?> type, boolean isSize) {
    ScalarKind kind = ScalarKind.of(type, isSize);
    if (!(node instanceof Node.Scalar scalar)) {
      problems.invalid(
          node.location(),
          "must be a single value",
          "If the value starts with [ or {, or has a colon and a space in it, put it in quotes.");
      return null;
    }
    return problems.isUsable(node.location())
        ? problems.attempt(node, () -> parse(scalar, kind, type))
        : null;
  }

  private static Object parse(Node.Scalar scalar, ScalarKind kind, Class<?> type) {
    String text = scalar.text();
    return switch (kind) {
      case SECRET -> scalar.secret();
      case PATH -> text.isEmpty() ? kind.parse(text, type) : scalar.location().resolve(text);
      case EXPRESSION -> RowFunctionCompiler.onClassPath().compile(scalar);
      case TYPE -> TypeNames.parse(text);
      case CHOICE -> {
        try {
          yield kind.parse(text, type);
        } catch (WeirException e) {
          throw e.with(ErrorField.REMEDY, Nearest.advice(text, ScalarKind.choices(type)));
        }
      }
      default -> kind.parse(text, type);
    };
  }

  /** An empty value leaves a key out. So does {@code null}, unless the key takes text. */
  private static boolean leavesOut(Node node, SettingKey key) {
    boolean takesText = key.type().equals(String.class) || key.type().equals(Secret.class);
    return node.isNull() && (!takesText || ((Node.Scalar) node).text().isEmpty());
  }

  /** A single value counts as a list of one. */
  private @Nullable List<Object> items(Node node, Type itemType) {
    List<Node> nodes = node instanceof Node.Sequence sequence ? sequence.items() : List.of(node);
    List<Object> items = new ArrayList<>();
    for (Node item : nodes) {
      Object value = value(item, itemType, false, null);
      if (value != null) {
        items.add(value);
      }
    }
    return items.size() == nodes.size() ? List.copyOf(items) : null;
  }

  private @Nullable Map<Object, Object> map(Node node, Type keyType, Type valueType) {
    Map<String, Node> entries = entries(node);
    if (entries == null) {
      return null;
    }
    Map<Object, Object> map = new LinkedHashMap<>();
    entries.forEach(
        (name, entry) -> {
          Object key = value(Node.Scalar.of(entry.location(), name, false), keyType, false, null);
          Object value = value(entry, valueType, false, null);
          if (key != null && value != null && map.put(key, value) != null) {
            problems.invalid(entry.location(), "the key is given twice", "Remove one of them.");
          }
        });
    return map.size() == entries.size() ? Collections.unmodifiableMap(map) : null;
  }

  /**
   * Binds a record.
   *
   * @param base if there is one, its components replace the record's own defaults
   * @param otherKeys keys that the node may also have, which the caller reads
   */
  @Nullable Object record(
      Node node,
      Class<?> type,
      @Nullable Object base,
      List<String> otherKeys,
      Function<@Nullable Object[], Object> constructor) {
    List<SettingKey> keys = SettingKey.allOf(type);
    Set<String> names = new LinkedHashSet<>();
    keys.forEach(key -> names.add(key.name()));
    names.addAll(otherKeys);
    Map<String, Node> entries = entries(node, names);
    if (entries == null) {
      return null;
    }
    List<@Nullable Object> defaults = new ArrayList<>();
    Map<String, Object> given = new LinkedHashMap<>();
    List<SettingKey> missing = new ArrayList<>();
    boolean isValid = true;
    for (SettingKey key : keys) {
      Object fallback = base == null ? defaultOf(key, node.location()) : componentOf(base, key);
      defaults.add(fallback);
      Node written = entries.get(key.name());
      if (written != null && !leavesOut(written, key)) {
        Object value = value(written, key.type(), key.isSize(), fallback);
        if (value == null) {
          isValid = false;
        } else {
          given.put(key.name(), value);
        }
      } else if (fallback == null && key.isRequired() && !isMisspelt(key.name(), node, names)) {
        missing.add(key);
      }
    }
    for (SettingKey key : missing) {
      String remedy = ("Add " + key.name() + ". " + key.description()).strip();
      problems.missing(node.location().key(key.name()), "has no default", remedy);
    }
    return construct(node, keys, given, defaults, isValid, constructor);
  }

  /** Binds the text of a default as if the file had it. */
  private @Nullable Object defaultOf(SettingKey key, Location parent) {
    String text = key.defaultText();
    if (text == null) {
      return null;
    }
    Location location = parent.key(key.name());
    Class<?> type = key.component().getType();
    Node node = Node.Scalar.of(location, text, false);
    if (type == List.class || type == Set.class) {
      List<Node> items = new ArrayList<>();
      for (String item : DefaultText.items(text)) {
        items.add(Node.Scalar.of(location, item, false));
      }
      node = new Node.Sequence(location, items);
    } else if (type == Map.class || type.isRecord()) {
      Map<String, Node> entries = new LinkedHashMap<>();
      for (Map.Entry<String, String> entry : DefaultText.entries(text).entrySet()) {
        entries.put(entry.getKey(), Node.Scalar.of(location, entry.getValue(), false));
      }
      node = new Node.Mapping(location, entries);
    }
    return value(node, key.type(), key.isSize(), null);
  }

  /**
   * A constructor throws at the first invalid setting. To report the others too, this calls it
   * again with the default in place of each setting that it has refused.
   */
  private @Nullable Object construct(
      Node node,
      List<SettingKey> keys,
      Map<String, Object> given,
      List<@Nullable Object> defaults,
      boolean isValid,
      Function<@Nullable Object[], Object> constructor) {
    List<@Nullable Object> components = new ArrayList<>();
    for (SettingKey key : keys) {
      components.add(given.getOrDefault(key.name(), defaults.get(components.size())));
      if (components.getLast() == null && !key.isNullable()) {
        return null; // The key has been reported as missing, misspelt or invalid.
      }
    }
    try {
      Object result = constructor.apply(components.toArray());
      return isValid ? result : null;
    } catch (RuntimeException | LinkageError e) {
      WeirException failure = Errors.INTERNAL_FAILURE.wrap(e);
      Location location = Problems.locationOf(node, failure);
      String refused = keyAt(location, node, given.keySet());
      if (refused != null || isValid) {
        problems.add(location, failure);
      }
      if (refused == null) {
        return null;
      }
      given.remove(refused);
      return construct(node, keys, given, defaults, false, constructor);
    }
  }

  private static Object newRecord(Class<?> type, @Nullable Object[] components) {
    RecordComponent[] declared = type.getRecordComponents();
    Class<?>[] types = new Class<?>[declared.length];
    Arrays.setAll(types, index -> declared[index].getType());
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    }
  }

  private static @Nullable Object componentOf(Object settings, SettingKey key) {
    try {
      Method accessor = key.component().getAccessor();
      accessor.setAccessible(true);
      return accessor.invoke(settings);
    } catch (ReflectiveOperationException e) {
      throw Errors.INTERNAL_FAILURE.wrap(e);
    }
  }

  private static @Nullable String keyAt(Location location, Node node, Set<String> keys) {
    for (String key : keys) {
      String setting = node.location().key(key).setting();
      if ((location.setting() + ".").startsWith(setting + ".")) {
        return key;
      }
    }
    return null;
  }

  /** Whether the node has an unknown key for which {@code key} is the suggestion. */
  static boolean isMisspelt(String key, Node node, Collection<String> known) {
    return node instanceof Node.Mapping mapping
        && mapping.entries().keySet().stream()
            .filter(written -> !known.contains(written))
            .anyMatch(written -> Nearest.to(written, known).filter(key::equals).isPresent());
  }
}
