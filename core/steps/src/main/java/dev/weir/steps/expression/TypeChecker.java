package dev.weir.steps.expression;

import static java.util.Objects.requireNonNull;

import dev.weir.api.error.ErrorField;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import dev.weir.binding.conversion.Names;
import dev.weir.toolkit.text.Nearest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Infers the type of each node for one schema, and refuses an expression that cannot work. */
final class TypeChecker {
  private static final Field UNKNOWN = value(Type.ANY, true);
  private static final Field BOOL = value(Type.BOOL, false);

  /** The type of the literal {@code null}, which merges with any other type. */
  private static final Field NULL = new Field("null", Type.ANY, true, false);

  private final Type.Struct input;
  private final Map<String, Field> variables = new HashMap<>();

  TypeChecker(Type.Struct input) {
    this.input = input;
  }

  Field of(Expr node) {
    return switch (node) {
      case Expr.Constant constant -> ofConstant(constant.value());
      case Expr.Input _ -> value(input, false);
      case Expr.MetaField meta -> ofMeta(meta);
      case Expr.Variable variable -> requireNonNull(variables.get(variable.name()));
      case Expr.Select select -> ofField(notNull(select.operand(), "a struct or a map"), select);
      case Expr.Has has -> ofPresence(has.field());
      case Expr.Call call -> ofCall(call);
      case Expr.Logic logic -> ofConditions(logic.operands());
      case Expr.Conditional(Expr condition, Expr whenTrue, Expr whenFalse) -> {
        ofConditions(List.of(condition));
        yield common(List.of(of(whenTrue), of(whenFalse)));
      }
      case Expr.ListOf list -> listOf(common(ofAll(list.elements())));
      case Expr.MapOf map -> mapOf(ofAll(map.keysAndValues()));
      case Expr.Loop loop -> ofLoop(loop);
    };
  }

  private List<Field> ofAll(List<Expr> nodes) {
    return nodes.stream().map(this::of).toList();
  }

  /** The type of a node that must not be the literal {@code null}. */
  private Type notNull(Expr node, String wanted) {
    Field value = of(node);
    if (value.equals(NULL)) {
      throw mismatch("null is not " + wanted, node);
    }
    return value.type();
  }

  private static Field ofConstant(@Nullable Object constant) {
    return switch (constant) {
      case null -> NULL;
      case Row _ -> value(Type.Struct.OPEN, false);
      case List<?> list -> listOf(common(list.stream().map(TypeChecker::ofConstant).toList()));
      case Map<?, ?> map -> {
        List<Field> parts = new ArrayList<>();
        map.forEach((key, value) -> Collections.addAll(parts, ofConstant(key), ofConstant(value)));
        yield mapOf(parts);
      }
      default -> value(CelTypes.typeOf(constant.getClass()), false);
    };
  }

  private static Field ofMeta(Expr.MetaField meta) {
    String name = meta.name();
    return name == null
        ? value(MetaValues.TYPE, false)
        : ofField(MetaValues.TYPE, new FieldUses().select(new Expr.MetaField(null), name, false));
  }

  private static Field ofField(Type container, Expr.Select select) {
    if (container instanceof Type.Struct struct) {
      List<String> names = Names.of(struct);
      int index = select.use().findIn(names);
      if (index >= 0) {
        Field field = struct.fields().get(index);
        return value(field.type(), field.nullable() || field.optional());
      }
      if (!struct.open() && !select.use().isTested()) {
        throw mismatch("there is no such field", select)
            .with(
                ErrorField.REMEDY,
                struct.equals(MetaValues.TYPE)
                    ? Nearest.advice(select.name(), names)
                    : Nearest.fieldAdvice(select.name(), names)
                        + " If only some inputs have it, test for it with has().");
      }
    } else if (container instanceof Type.MapOf map) {
      return value(map.value(), map.nullableValues());
    } else if (!container.equals(Type.ANY)) {
      throw mismatch("a value of type " + Expression.describe(container) + " has no fields", select)
          .with(
              ErrorField.REMEDY, container.equals(Type.TEXT) ? "Use parseJson(x) on JSON." : null);
    }
    return UNKNOWN;
  }

  /** {@code has} may name a field that the schema lacks, so as to serve several schemas. */
  private Field ofPresence(Expr.Select select) {
    Type container = notNull(select.operand(), "a struct or a map");
    if (!(container instanceof Type.Struct)) {
      ofField(container, select);
    }
    return BOOL;
  }

  private Field ofConditions(List<Expr> conditions) {
    for (Expr condition : conditions) {
      Type type = notNull(condition, "a bool");
      if (!type.equals(Type.BOOL) && !type.equals(Type.ANY)) {
        throw mismatch("a condition must be a bool, not " + Expression.describe(type), condition)
            .with(ErrorField.REMEDY, "Compare it with something, or convert it with bool(x).");
      }
    }
    return BOOL;
  }

  private Field ofLoop(Expr.Loop loop) {
    Type range = notNull(loop.range(), "a list or a map");
    boolean onlyNulls =
        loop.range() instanceof Expr.Constant(List<?> list)
            && !list.isEmpty()
            && list.stream().allMatch(Objects::isNull);
    Field element = onlyNulls ? NULL : elementOf(range);
    if (element == null) {
      throw mismatch(
          "a macro needs a list or a map, not " + Expression.describe(range), loop.range());
    }
    TypeChecker body = new TypeChecker(input);
    body.variables.putAll(variables);
    body.variables.put(loop.variable(), element);
    body.ofConditions(List.of(loop.condition()));
    return loop.macro() == Expr.Macro.COLLECT ? listOf(body.of(loop.result())) : BOOL;
  }

  /** The type that a macro or {@code in} iterates over, or null if this is no container. */
  private static @Nullable Field elementOf(Type container) {
    return switch (container) {
      case Type.ListOf list -> value(list.element(), list.nullableElements());
      case Type.MapOf map -> value(map.key(), false);
      case Type.Struct _ -> value(Type.TEXT, false);
      default -> container.equals(Type.ANY) ? UNKNOWN : null;
    };
  }

  private Field ofCall(Expr.Call call) {
    List<Field> arguments = ofAll(call.arguments());
    List<Class<?>> classes = new ArrayList<>();
    arguments.forEach(argument -> classes.add(CelTypes.classOf(argument.type())));
    List<Overload> candidates = call.function().candidates(classes);
    if (candidates.isEmpty() || !canBeEqual(call.function().name(), arguments)) {
      throw Failures.wrongTypes(Errors.SCHEMA_MISMATCH, call, classes);
    }
    if (IntStream.range(0, arguments.size())
        .anyMatch(i -> arguments.get(i).equals(NULL) && !call.function().takesNull(i))) {
      throw Errors.SCHEMA_MISMATCH
          .because(call.function().label() + " cannot take null")
          .with(ErrorField.REMEDY, "Test for null with == null or != null.");
    }
    Class<?> result = Builtin.resultOf(candidates);
    Type first = arguments.getFirst().type();
    return switch (call.function().name()) {
      case "_[_]" ->
          switch (first) {
            case Type.ListOf list -> value(list.element(), list.nullableElements());
            case Type.MapOf map -> value(map.value(), map.nullableValues());
            default -> UNKNOWN;
          };
      case "math.greatest", "math.least" ->
          value(first instanceof Type.ListOf list ? list.element() : first, false);
      case "_+_" -> result == List.class ? sumOfLists(arguments) : value(result);
      case "split" -> listOf(value(Type.TEXT, false));
      case "fromUnixMillis" -> value(new Type.Timestamp(3), false);
      case "fromUnixMicros" -> value(new Type.Timestamp(6), false);
      case "dyn", "parseJson" -> UNKNOWN;
      default -> value(result);
    };
  }

  /** False if the operands could never be equal, as with a text and a number. */
  private static boolean canBeEqual(String function, List<Field> arguments) {
    Field other =
        switch (function) {
          case "_==_" -> arguments.getLast();
          case "@in" -> elementOf(arguments.getLast().type());
          default -> null;
        };
    if (other == null) {
      return true;
    }
    Class<?> left = family(arguments.getFirst().type());
    Class<?> right = family(other.type());
    return left == right || left == Object.class || right == Object.class;
  }

  private static Class<?> family(Type type) {
    Class<?> own = CelTypes.classOf(type);
    return Number.class.isAssignableFrom(own)
        ? Number.class
        : own == UUID.class ? String.class : own;
  }

  private static Field sumOfLists(List<Field> lists) {
    return listOf(
        common(lists.stream().map(list -> requireNonNull(elementOf(list.type()))).toList()));
  }

  private static Field listOf(Field element) {
    return value(new Type.ListOf(element.type(), element.nullable()), false);
  }

  private static Field mapOf(List<Field> keysAndValues) {
    List<Field> keys = new ArrayList<>();
    List<Field> values = new ArrayList<>();
    for (int i = 0; i < keysAndValues.size(); i++) {
      (i % 2 == 0 ? keys : values).add(keysAndValues.get(i));
    }
    Field value = common(values);
    return value(new Type.MapOf(common(keys).type(), value.type(), value.nullable()), false);
  }

  /** A type that holds the values of all these. */
  private static Field common(List<Field> alternatives) {
    Type common = null;
    boolean nullable = false;
    for (Field alternative : alternatives) {
      nullable |= alternative.nullable();
      Type type = alternative.type();
      if (alternative.equals(NULL) || type.equals(common)) {
        continue;
      }
      if (common == null) {
        common = type;
      } else {
        common =
            common.valueClass() == type.valueClass()
                ? CelTypes.typeOf(type.valueClass())
                : Type.ANY;
      }
    }
    return common == null ? UNKNOWN : value(common, nullable);
  }

  private static Field value(Class<?> type) {
    return value(CelTypes.typeOf(type), false);
  }

  private static Field value(Type type, boolean nullable) {
    return new Field("", type, nullable, false);
  }

  private static WeirException mismatch(String reason, Expr node) {
    return Errors.SCHEMA_MISMATCH.because(reason).with(ErrorField.FIELD, node.path());
  }
}
