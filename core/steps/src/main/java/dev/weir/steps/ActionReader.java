package dev.weir.steps;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Settings;
import dev.weir.api.config.Default;
import dev.weir.api.config.Setting;
import dev.weir.api.type.Field;
import dev.weir.api.type.Type;
import dev.weir.steps.expression.FieldUses;
import dev.weir.yaml.Node;
import dev.weir.yaml.Problems;
import dev.weir.yaml.SettingsBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses the YAML value of one step. A method that returns null has reported a problem. */
final class ActionReader {
  /** A dedupe key that matches this is a field's name, even if it is not a valid expression. */
  private static final Pattern WORDS = Pattern.compile("[\\p{L}\\p{N}_ ]+");

  private final Problems problems;
  private final SettingsBinder binder;
  private final FieldUses reads;
  private final FieldUses writes = new FieldUses();

  record ExplodeSettings(
      @Setting("The field that holds the list.") String field,
      @Setting("The element's name. By default it is the list's.") @Nullable String as,
      @Setting("Whether an empty, null or absent list gives one record with null, instead of none.")
          @Default("false")
          boolean keepEmpty) {}

  record DedupeSettings(
      @Setting("A field, a list of fields, or an expression.") Node key,
      @Setting("How many keys each worker remembers.") @Default("100000") int maxKeys) {
    DedupeSettings {
      Settings.require(maxKeys > 0, "max_keys", "must be at least 1");
    }
  }

  /** {@code reads} collects the fields that the step looks for. */
  ActionReader(Problems problems, FieldUses reads) {
    this.reads = reads;
    this.problems = problems;
    this.binder = new SettingsBinder(problems);
  }

  @Nullable Action read(StepKind kind, Node node) {
    return switch (kind) {
      case FILTER -> ifRead(formula(node), Condition.Filter::new);
      case CHECK -> ifRead(formula(node), Condition.Check::new);
      case SET -> ifRead(distinctEntries(node, writes, this::assignment), SetFields::new);
      case SELECT -> select(node);
      case RENAME -> ifRead(distinctEntries(node, reads, this::move), Rename::new);
      case DROP -> ifRead(fields(node), Drop::new);
      case CAST -> ifRead(distinctEntries(node, reads, this::castTarget), Cast::new);
      case EXPLODE -> explode(node);
      case DEDUPE -> ifRead(binder.bind(node, DedupeSettings.class), this::dedupe);
    };
  }

  @Nullable Formula formula(Node node) {
    // YAML parses this as an empty value, but it is also the expression null.
    boolean isNull = node instanceof Node.Scalar scalar && scalar.text().equals("null");
    String text = isNull ? "null" : binder.bind(node, String.class);
    return text == null
        ? null
        : problems.attempt(node, () -> new Formula(text, node.location(), isFilledIn(node), reads));
  }

  /** Parses a list of distinct field names, or a single name. */
  @Nullable List<FieldReference> fields(Node node) {
    // Read as one name, `drop: password, notes` would silently drop nothing.
    if (node instanceof Node.Scalar names && names.text().contains(",")) {
      problems.invalid(
          node.location(),
          "has a comma, but is no list",
          "Write several names as [a, b], and one that holds a comma as [\"a, b\"].");
      return null;
    }
    List<Node> items = node instanceof Node.Sequence list ? list.items() : List.of(node);
    Map<String, FieldReference> fields = new LinkedHashMap<>();
    for (Node item : items) {
      FieldReference field = field(item, reads);
      if (field != null && fields.put(field.name(), field) != null) {
        problems.invalid(item.location(), "the field is listed twice", "Remove one of them.");
      }
    }
    return ifComplete(node, List.copyOf(fields.values()), items.size());
  }

  private @Nullable FieldReference field(Node node, FieldUses uses) {
    String name = binder.bind(node, String.class);
    if ("".equals(name) && (node.isNull() || isFilledIn(node))) {
      problems.missing(node.location(), "names no field", "Write the field's name.");
      return null;
    }
    return name == null ? null : reference(name, node, uses);
  }

  private static FieldReference reference(String name, Node node, FieldUses uses) {
    return new FieldReference(uses.of(name, isFilledIn(node)), node.location());
  }

  private static boolean isFilledIn(Node node) {
    return node instanceof Node.Scalar value && value.filledIn();
  }

  private @Nullable Action select(Node node) {
    if (node instanceof Node.Mapping) {
      return ifRead(entries(node, writes, this::assignment), Select::new);
    }
    return ifRead(
        fields(node),
        fields -> new Select(fields.stream().map(field -> new Assignment(field, field)).toList()));
  }

  private @Nullable Assignment assignment(FieldReference target, Node value) {
    Formula formula = formula(value);
    return formula == null ? null : new Assignment(target, formula.simplified());
  }

  private Rename.@Nullable Move move(FieldReference from, Node value) {
    FieldReference to = field(value, writes);
    return to == null ? null : new Rename.Move(from, to);
  }

  private Cast.@Nullable Target castTarget(FieldReference field, Node value) {
    CastSettings settings = castSettings(value);
    return settings == null
        ? null
        : problems.attempt(value, () -> new Cast.Target(field, new Caster(settings)));
  }

  private @Nullable CastSettings castSettings(Node node) {
    if (node instanceof Node.Mapping) {
      return binder.bind(node, CastSettings.class);
    }
    Type type = binder.bind(node, Type.class);
    return type == null ? null : CastSettings.of(type);
  }

  private @Nullable Action explode(Node node) {
    if (node instanceof Node.Scalar) {
      return ifRead(field(node, reads), list -> new Explode(list, list, false));
    }
    ExplodeSettings settings = binder.bind(node, ExplodeSettings.class);
    if (settings == null) {
      return null;
    }
    FieldReference list = reference(settings.field, requireNonNull(node.get("field")), reads);
    FieldReference element =
        settings.as == null ? list : reference(settings.as, requireNonNull(node.get("as")), writes);
    return new Explode(list, element, settings.keepEmpty);
  }

  private @Nullable Action dedupe(DedupeSettings settings) {
    int maxKeys = settings.maxKeys;
    if (settings.key instanceof Node.Scalar key && !WORDS.matcher(key.text()).matches()) {
      return ifRead(formula(key), formula -> new Dedupe(List.of(formula.simplified()), maxKeys));
    }
    return ifRead(fields(settings.key), fields -> new Dedupe(fields, maxKeys));
  }

  /** As {@link #entries}, but refuses two keys that could bind to the same field. */
  private <T> @Nullable List<T> distinctEntries(
      Node node, FieldUses keys, BiFunction<FieldReference, Node, @Nullable T> reader) {
    Map<String, String> spellings = new HashMap<>();
    return entries(
        node,
        keys,
        (field, value) -> {
          String earlier = spellings.put(Field.bindingName(field.name()), field.name());
          // Names that differ only in case are allowed, since each then binds only to its exact
          // spelling.
          if (earlier == null || earlier.equalsIgnoreCase(field.name())) {
            return reader.apply(field, value);
          }
          problems.invalid(
              value.location(),
              "may be the same field as " + earlier + ", since names bind loosely",
              "Remove one of them, or give each a step of its own.");
          return null;
        });
  }

  /** A mapping whose keys are fields. */
  private <T> @Nullable List<T> entries(
      Node node, FieldUses keys, BiFunction<FieldReference, Node, @Nullable T> reader) {
    Map<String, Node> entries = binder.entries(node);
    if (entries == null) {
      return null;
    }
    List<T> read = new ArrayList<>();
    entries.forEach(
        (name, value) -> {
          T item = reader.apply(new FieldReference(keys.of(name, false), value.location()), value);
          if (item != null) {
            read.add(item);
          }
        });
    return ifComplete(node, read, entries.size());
  }

  /** Returns the items, or null if there are none or one of them could not be parsed. */
  private <T> @Nullable List<T> ifComplete(Node node, List<T> items, int written) {
    if (written == 0) {
      problems.missing(node.location(), "names no field", "Name at least one, or remove this.");
    }
    return written > 0 && items.size() == written ? items : null;
  }

  private static <T> @Nullable Action ifRead(
      @Nullable T value, Function<T, @Nullable Action> factory) {
    return value == null ? null : factory.apply(value);
  }
}
