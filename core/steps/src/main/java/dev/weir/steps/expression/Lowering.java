package dev.weir.steps.expression;

import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns cel-java's tree into nodes: finds functions, recognises macros and folds constants. */
final class Lowering {
  /** The compiled form must fit in one method. */
  private static final int MAX_OPERATIONS = 1_000;

  private static final Expr TRUE = new Expr.Constant(true);
  private static final Set<String> NAMESPACES = Set.of("math", "strings");

  /** {@link TypeChecker} and {@link TypeNameResolver} must see the calls of these functions. */
  private static final Set<String> NEVER_FOLDED = Set.of("dyn", "type");

  /** The arguments of these functions may have a leading zero, as in {@code date(2026, 09, 01)}. */
  private static final Set<String> ALLOWING_LEADING_ZEROS = Set.of("date", "time");

  private final CelAbstractSyntaxTree tree;
  private final String source;

  private final boolean hidesNames;
  private final Deque<String> variables = new ArrayDeque<>();

  private final FieldUses uses;
  private final NumberLiterals numbers;
  private final TypeNameResolver typeNames = new TypeNameResolver();
  private int depth;
  private int operations;

  Lowering(CelAbstractSyntaxTree tree, String source, FieldUses uses, boolean hidesNames) {
    this.uses = uses;
    this.numbers = new NumberLiterals(source);
    this.hidesNames = hidesNames;

    this.tree = tree;
    this.source = source;
  }

  Expr lower(CelExpr expr) {
    if (++depth > ExpressionParser.MAX_DEPTH) {
      throw invalid(
          expr, "an expression nests at most " + ExpressionParser.MAX_DEPTH + " levels deep");
    }
    int before = operations;
    Expr node =
        switch (expr.getKind()) {
          case CONSTANT ->
              located(expr, () -> new Expr.Constant(constant(expr.constant(), offsetOf(expr))));
          case IDENT -> identifier(expr.ident().name());
          case SELECT -> select(expr.select());
          case CALL -> call(expr);
          case LIST -> list(expr.list().elements().stream().map(this::lower).toList());
          case MAP -> map(expr);
          case COMPREHENSION -> loop(expr.comprehension());
          default -> throw invalid(expr, "there are no message types: write a map, {'name': 1}");
        };
    depth--;
    operations = (node instanceof Expr.Constant ? before : operations) + 1;
    if (depth == 0 && operations > MAX_OPERATIONS) {
      throw invalid(expr, "an expression has at most " + MAX_OPERATIONS + " operations and values");
    }
    return node;
  }

  private @Nullable Object constant(CelConstant constant, int offset) {
    numbers.refuseLeadingZero(offset);
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> Casts.asUint(new BigDecimal(constant.uint64Value().bigIntegerValue()));
      case DOUBLE_VALUE -> numbers.unrounded(constant.doubleValue(), offset);
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> constant.bytesValue().toByteArray();
      default -> null;
    };
  }

  private Expr identifier(String name) {
    if (variables.contains(name)) {
      return new Expr.Variable(name);
    }
    // A leading dot names a field even if a macro's variable has the same name.
    String global = name.startsWith(".") ? name.substring(1) : name;

    return switch (global) {
      case "record" -> new Expr.Input();
      case "meta" -> new Expr.MetaField(null);
      default -> uses.select(new Expr.Input(), global, hidesNames);
    };
  }

  private Expr select(CelExpr.CelSelect select) {
    Expr operand = lower(select.operand());
    if (select.testOnly()) {
      uses.markTested(operand, select.field());
      return new Expr.Has(uses.select(operand, select.field(), hidesNames));
    }
    return operand.equals(new Expr.MetaField(null)) && MetaValues.has(select.field())
        ? new Expr.MetaField(select.field())
        : uses.select(operand, select.field(), hidesNames);
  }

  private Expr call(CelExpr expr) {
    String name = expr.call().function();
    if (name.equals("_-_") || name.equals("_/_")) {
      boolean betweenIntegers = expr.call().args().stream().allMatch(Lowering::isInteger);
      try {
        numbers.refuseSeparator(offsetOf(expr), betweenIntegers);
      } catch (WeirException refusal) {
        throw Failures.asConfiguration(refusal, position(expr));
      }
    }
    List<CelExpr> operands = new ArrayList<>(expr.call().args());
    CelExpr target = expr.call().target().orElse(null);
    if (target != null && NAMESPACES.contains(nameOf(target))) {
      name = nameOf(target) + "." + name;
    } else if (target != null) {
      operands.addFirst(target);
    }
    boolean takesPadded = ALLOWING_LEADING_ZEROS.contains(name);
    List<Expr> arguments = new ArrayList<>();
    for (CelExpr operand : operands) {
      arguments.add(
          takesPadded && isInteger(operand)
              ? new Expr.Constant(operand.constant().int64Value())
              : lower(operand));
    }
    if (name.equals("@in") && arguments.getFirst() instanceof Expr.Constant(String key)) {
      uses.markTested(arguments.getLast(), key);
    }
    return operation(expr, name, typeNames.resolve(name, arguments));
  }

  private static boolean isInteger(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.CONSTANT
        && expr.constant().getKind() == CelConstant.Kind.INT64_VALUE;
  }

  private Expr operation(CelExpr expr, String name, List<Expr> arguments) {
    return switch (name) {
      case "_&&_", "_||_" -> new Expr.Logic(name.equals("_||_"), arguments);
      case "_?_:_" -> new Expr.Conditional(arguments.get(0), arguments.get(1), arguments.get(2));
      case "_==_" -> equality(expr, arguments.get(0), arguments.get(1));
      case "_!=_" -> apply(expr, "!_", List.of(equality(expr, arguments.get(0), arguments.get(1))));
      case "_<_", "_<=_", "_>_", "_>=_" ->
          apply(expr, name, List.of(apply(expr, "@compare", arguments)));
      case "_[_]" ->
          arguments.get(1) instanceof Expr.Constant(String key)
              ? uses.select(arguments.get(0), key, hidesNames)
              : apply(expr, name, arguments);
      case "math.greatest", "math.least" ->
          apply(expr, name, arguments.size() > 1 ? List.of(list(arguments)) : arguments);
      default -> apply(expr, name, arguments);
    };
  }

  private Expr equality(CelExpr expr, Expr left, Expr right) {
    Expr nothing = new Expr.Constant(null);
    if (left.equals(nothing) || right.equals(nothing)) {
      return apply(expr, "@isNull", List.of(left.equals(nothing) ? right : left));
    }
    return apply(expr, "_==_", List.of(left, right));
  }

  private Expr apply(CelExpr expr, String name, List<Expr> arguments) {
    return located(
        expr, () -> fold(new Expr.Call(Builtins.find(name, arguments.size()), arguments)));
  }

  /** Adds the expression's position to a failure of {@code lowering}. */
  private Expr located(CelExpr expr, Supplier<Expr> lowering) {
    try {
      return lowering.get();
    } catch (WeirException refusal) {
      throw Failures.asConfiguration(refusal, position(expr));
    }
  }

  private static Expr fold(Expr.Call call) {
    call.function().checkConstants(call.arguments());
    @Nullable Object[] values = constants(call.arguments());
    if (values == null || NEVER_FOLDED.contains(call.function().name())) {
      return call;
    }
    try {
      return new Expr.Constant(call.invoke(values));
    } catch (WeirException failure) {
      if (call.function().readsLiterals()) {
        throw failure;
      }
      // Leave the call unfolded, so that only the records that evaluate it fail.
      return call;
    }
  }

  private static Expr list(List<Expr> elements) {
    @Nullable Object[] values = constants(elements);
    return values == null ? new Expr.ListOf(elements) : new Expr.Constant(Literals.list(values));
  }

  private Expr map(CelExpr expr) {
    List<Expr> parts = new ArrayList<>();
    for (CelExpr.CelMap.Entry entry : expr.map().entries()) {
      parts.add(lower(entry.key()));
      parts.add(lower(entry.value()));
    }
    @Nullable Object[] values = constants(parts);
    return values == null
        ? new Expr.MapOf(parts)
        : located(expr, () -> new Expr.Constant(Literals.map(values)));
  }

  private static @Nullable Object @Nullable [] constants(List<Expr> nodes) {
    @Nullable Object[] values = new Object[nodes.size()];
    for (int i = 0; i < values.length; i++) {
      if (!(nodes.get(i) instanceof Expr.Constant constant)) {
        return null;
      }
      values[i] = constant.value();
    }
    return values;
  }

  /** cel-java has expanded the macro into a fold. The fold's step shows which macro it was. */
  private Expr loop(CelExpr.CelComprehension fold) {
    Expr range = lower(fold.iterRange());
    String variable = fold.iterVar();
    CelExpr.CelCall step = fold.loopStep().call();
    List<CelExpr> parts = step.args();

    variables.push(variable);
    typeNames.enter(variable, range);
    Expr.Loop loop =
        switch (step.function()) {
          case "_&&_" -> new Expr.Loop(Expr.Macro.ALL, variable, range, lower(parts.get(1)), TRUE);
          case "_||_" ->
              new Expr.Loop(Expr.Macro.EXISTS, variable, range, lower(parts.get(1)), TRUE);
          case "_+_" -> new Expr.Loop(Expr.Macro.COLLECT, variable, range, TRUE, appended(step));
          default -> {
            Expr condition = lower(parts.get(0));
            yield fold.accuInit().getKind() == CelExpr.ExprKind.Kind.LIST
                ? new Expr.Loop(
                    Expr.Macro.COLLECT, variable, range, condition, appended(parts.get(1).call()))
                : new Expr.Loop(Expr.Macro.EXISTS_ONE, variable, range, condition, TRUE);
          }
        };
    variables.pop();
    return new Expr.Loop(
        loop.macro(), variable, typeNames.leave(variable, range), loop.condition(), loop.result());
  }

  private Expr appended(CelExpr.CelCall addition) {
    return lower(addition.args().get(1).list().elements().getFirst());
  }

  private static String nameOf(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.IDENT ? expr.ident().name() : "";
  }

  private WeirException invalid(CelExpr expr, String reason) {
    return Errors.CONFIGURATION_INVALID.because(reason + position(expr));
  }

  /** The expression's offset in the source, in code points. */
  private int offsetOf(CelExpr expr) {
    return tree.getSource().getPositionsMap().getOrDefault(expr.id(), 0);
  }

  private String position(CelExpr expr) {

    String before = source.substring(0, Math.clamp(offsetOf(expr), 0, source.length()));
    return ExpressionParser.at(
        (int) (before + ".").lines().count(), before.length() - before.lastIndexOf('\n'));
  }
}
