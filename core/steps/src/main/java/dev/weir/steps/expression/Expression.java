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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed CEL expression over the fields of a {@link Row}. Threads may share it. */
public final class Expression {
  private static final int MAX_LENGTH = 20_000;
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_]\\w*");
  private static final Set<String> KEYWORDS =
      Set.of("true", "false", "null", "in", "record", "meta");

  private final Expr root;
  private @Nullable Function<Supplier<Meta>, Evaluator> evaluators;

  private Expression(Expr root) {
    this.root = root;
  }

  /**
   * Throws {@link Errors#CONFIGURATION_INVALID} for wrong syntax, an unknown function, an
   * expression that is too large, or one that no record could satisfy.
   */
  public static Expression parse(String source) {
    return parse(source, false, new FieldUses());
  }

  /**
   * Parses an expression, and adds the fields that it reads to {@code uses}. With {@code
   * hidesNames}, error messages do not name those fields.
   */
  public static Expression parse(String source, boolean hidesNames, FieldUses uses) {
    if (source.length() > MAX_LENGTH) {
      throw Errors.CONFIGURATION_INVALID.because(
          "an expression has at most " + MAX_LENGTH + " characters");
    }
    return isFieldName(source)
        ? field(uses.of(source, hidesNames))
        : new Expression(ExpressionParser.parse(source, hidesNames, uses));
  }

  /** Reads a top-level field of any name. */
  public static Expression field(FieldUse use) {
    return new Expression(new Expr.Select(new Expr.Input(), use.name(), use));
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
    Field result = new TypeChecker(input).of(root);
    return new Field(asField().orElse("result"), result.type(), result.nullable(), false);
  }

  /**
   * Reduces this condition to its tests of {@code meta.table} and {@code meta.operation}. The
   * result reads no field, and is false only if this condition is false for every record.
   */
  public Expression withoutRecord() {
    return new Expression(MetaCondition.OF_CHANGE.of(root));
  }

  /** As {@link #withoutRecord()}, but keeps every test of {@code meta}, which a tombstone has. */
  public Expression forTombstones() {
    return new Expression(MetaCondition.OF_TOMBSTONE.of(root));
  }

  /** The name as it is written, if the expression is just a top-level field. */
  public Optional<String> asField() {
    return root instanceof Expr.Select(Expr.Input _, String name, _)
        ? Optional.of(name)
        : Optional.empty();
  }

  /** The names of the top-level fields that this reads, as written. Hidden names are left out. */
  public List<String> fieldsRead() {
    return topLevelReads().filter(use -> !use.hidden()).map(FieldUse::name).distinct().toList();
  }

  /** True if the expression reads only fields, and never the record as a whole. */
  private boolean readsOnlyFields() {
    return root.withDescendants().filter(Expr.Input.class::isInstance).count()
        == topLevelReads().count();
  }

  /** Whether its value may depend on the top-level field of this name. */
  public boolean mayRead(String field) {
    return !readsOnlyFields() || readsByName(field);
  }

  /** Whether it names this top-level field, in any spelling. */
  public boolean readsByName(String field) {
    String wanted = Field.bindingName(field);
    return topLevelReads().anyMatch(use -> Field.bindingName(use.name()).equals(wanted));
  }

  public boolean readsMeta() {
    return root.withDescendants().anyMatch(Expr.MetaField.class::isInstance);
  }

  /**
   * An evaluator for one thread. The first call compiles the expression.
   *
   * @param meta returns the current record's metadata. It is called only if the expression uses
   *     {@code meta}
   */
  public synchronized Evaluator newEvaluator(Supplier<Meta> meta) {
    if (root instanceof Expr.Select select && select.operand() instanceof Expr.Input) {
      return new FieldSite(select);
    }
    if (evaluators == null) {
      evaluators = ExpressionCompiler.compile(root);
    }
    return evaluators.apply(meta);
  }

  Expr root() {
    return root;
  }

  private static boolean isFieldName(String source) {
    return IDENTIFIER.matcher(source).matches() && !KEYWORDS.contains(source);
  }

  Stream<FieldUse> topLevelReads() {
    return root.withDescendants()
        .filter(node -> node instanceof Expr.Select(Expr.Input _, _, _))
        .map(node -> ((Expr.Select) node).use());
  }
}
