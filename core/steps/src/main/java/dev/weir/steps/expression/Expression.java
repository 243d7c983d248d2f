package dev.weir.steps.expression;

import dev.weir.api.error.Errors;
import dev.weir.api.source.Meta;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A parsed CEL expression over the fields of a {@link Row}. Threads may share it. */
public final class Expression {
  private static final int MAX_LENGTH = 20_000;
  private static final Set<String> KEYWORDS =
      Set.of("true", "false", "null", "in", "record", "meta");

  private final Node root;
  private @Nullable Function<Supplier<Meta>, Evaluator> evaluators;

  private Expression(Node root) {
    this.root = root;
  }

  /**
   * Wrong syntax, an unknown function, or an expression that is too large or that fits no record at
   * all is {@link Errors#CONFIGURATION_INVALID}.
   */
  public static Expression parse(String source) {
    return parse(source, false, new FieldUses());
  }

  /**
   * With {@code hidesNames}, the failures of its evaluators do not name the fields that it reads.
   * Those are added to {@code uses}.
   */
  public static Expression parse(String source, boolean hidesNames, FieldUses uses) {
    if (source.length() > MAX_LENGTH) {
      throw Errors.CONFIGURATION_INVALID.because(
          "an expression has at most " + MAX_LENGTH + " characters");
    }
    return isFieldName(source)
        ? field(uses.of(source, hidesNames))
        : new Expression(Syntax.parse(source, hidesNames, uses));
  }

  /** Reads a top-level field of any name. */
  public static Expression field(FieldUse use) {
    return new Expression(new Node.Select(new Node.Input(), use.name(), use));
  }

  /** A type for a message. A struct's fields are left out, as their names may be data. */
  public static String describe(Type type) {
    return switch (type) {
      case Type.Struct _ -> "struct";
      case Type.ListOf _ -> "list";
      case Type.MapOf _ -> "map";
      default -> type.toString();
    };
  }

  /**
   * The type and nullability of the result for records of this schema: {@link Type#ANY} where it is
   * not known. A wrong field or type is {@link Errors#SCHEMA_MISMATCH}.
   */
  public Field check(Type.Struct input) {
    Field result = new Typing(input).of(root);
    return new Field(asField().orElse("result"), result.type(), result.nullable(), false);
  }

  /**
   * This condition as far as {@code meta.table} and {@code meta.operation} decide it. The result
   * reads no field, and is false only where this one is false for every record.
   */
  public Expression withoutRecord() {
    return new Expression(ChangeScope.OF_CHANGE.of(root));
  }

  /** As {@link #withoutRecord()}, but for a tombstone, of which all of {@code meta} is known. */
  public Expression forTombstones() {
    return new Expression(ChangeScope.OF_TOMBSTONE.of(root));
  }

  /** The name as it is written, if the expression is just a top-level field. */
  public Optional<String> asField() {
    return root instanceof Node.Select(Node.Input _, String name, _)
        ? Optional.of(name)
        : Optional.empty();
  }

  /** The top-level fields that this reads by name, as they are written, unless that is hidden. */
  public List<String> fieldsRead() {
    return root.withDescendants()
        .<String>mapMulti(
            (node, names) -> {
              if (node instanceof Node.Select(Node.Input _, String name, FieldUse use)
                  && !use.hidden()) {
                names.accept(name);
              }
            })
        .distinct()
        .toList();
  }

  /** Whether it uses the record only to read fields, so that the record is no part of a result. */
  public boolean readsOnlyFields() {
    return root.withDescendants().filter(Node.Input.class::isInstance).count()
        == root.withDescendants()
            .filter(node -> node instanceof Node.Select(Node.Input _, _, _))
            .count();
  }

  /** Whether its value may depend on the top-level field of this name. */
  public boolean mayRead(String field) {
    return !readsOnlyFields() || readsByName(field);
  }

  /** Whether it names this top-level field, in any spelling. */
  public boolean readsByName(String field) {
    String wanted = Field.bindingName(field);
    return root.withDescendants()
        .anyMatch(
            node ->
                node instanceof Node.Select(Node.Input _, String name, _)
                    && Field.bindingName(name).equals(wanted));
  }

  public boolean readsMeta() {
    return root.withDescendants().anyMatch(Node.MetaField.class::isInstance);
  }

  /**
   * An evaluator for one thread. The first call compiles the expression.
   *
   * @param meta gives the current record's; it is called only if the expression uses {@code meta}
   */
  public synchronized Evaluator newEvaluator(Supplier<Meta> meta) {
    if (root instanceof Node.Select select && select.operand() instanceof Node.Input) {
      return new FieldEvaluator(new FieldSite(select));
    }
    if (evaluators == null) {
      evaluators = Generator.compile(root);
    }
    return evaluators.apply(meta);
  }

  Node root() {
    return root;
  }

  private static boolean isFieldName(String source) {
    for (int i = 0; i < source.length(); i++) {
      char c = source.charAt(i);
      if (c > 'z' || !(c == '_' || Character.isLetter(c) || (i > 0 && Character.isDigit(c)))) {
        return false;
      }
    }
    return !source.isEmpty() && !KEYWORDS.contains(source);
  }

  /** A bare field needs no class of its own. */
  private static final class FieldEvaluator extends Evaluator {
    private final FieldSite field;

    FieldEvaluator(FieldSite field) {
      this.field = field;
    }

    @Override
    public @Nullable Object evaluate(Row row) {
      return field.get(row);
    }

    @Override
    public boolean test(Row row) {
      return Failures.requireBool(field.get(row), field.path());
    }
  }
}
