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
import org.jspecify.annotations.Nullable;

/** Turns cel-java's tree into nodes: finds functions, recognises macros and folds constants. */
final class Lowering {
  /** The compiled form must fit in one method. */
  private static final int MAX_OPERATIONS = 1_000;

  private static final Node TRUE = new Node.Constant(true);
  private static final Set<String> NAMESPACES = Set.of("math", "strings");

  /** Typing and {@link TypeNames} must see these calls. */
  private static final Set<String> NEVER_FOLDED = Set.of("dyn", "type");

  /** These take numbers such as 09, as in a date. */
  private static final Set<String> TAKING_PADDED = Set.of("date", "time");

  private final CelAbstractSyntaxTree tree;
  private final String source;
  private final int maxDepth;
  private final boolean hidesNames;
  private final Deque<String> variables = new ArrayDeque<>();
  private final Declarations declarations;
  private final FieldUses uses;
  private final NumberLiterals numbers;
  private final TypeNames typeNames = new TypeNames();
  private int depth;
  private int operations;

  Lowering(
      CelAbstractSyntaxTree tree,
      String source,
      int maxDepth,
      Declarations declarations,
      FieldUses uses,
      boolean hidesNames) {
    this.uses = uses;
    this.numbers = new NumberLiterals(source);
    this.hidesNames = hidesNames;
    this.declarations = declarations;
    this.tree = tree;
    this.source = source;
    this.maxDepth = maxDepth;
  }

  Node lower(CelExpr expr) {
    if (++depth > maxDepth) {
      throw invalid(expr, "an expression nests at most " + maxDepth + " levels deep");
    }
    int before = operations;
    Node node =
        switch (expr.getKind()) {
          case CONSTANT -> literal(expr);
          case IDENT -> identifier(expr.ident().name());
          case SELECT -> select(expr.select());
          case CALL -> call(expr);
          case LIST -> list(lowerAll(expr.list().elements()));
          case MAP -> map(expr);
          case COMPREHENSION -> loop(expr.comprehension());
          default -> throw invalid(expr, "there are no message types: write a map, {'name': 1}");
        };
    depth--;
    operations = (node instanceof Node.Constant ? before : operations) + 1;
    if (depth == 0 && operations > MAX_OPERATIONS) {
      throw invalid(expr, "an expression has at most " + MAX_OPERATIONS + " operations and values");
    }
    return node;
  }

  private List<Node> lowerAll(List<CelExpr> exprs) {
    List<Node> nodes = new ArrayList<>();
    for (CelExpr expr : exprs) {
      nodes.add(lower(expr));
    }
    return nodes;
  }

  private Node literal(CelExpr expr) {
    try {
      numbers.refuseLeadingZero(offsetOf(expr));
      return new Node.Constant(constant(expr.constant(), offsetOf(expr)));
    } catch (WeirException refusal) {
      throw Failures.asConfiguration(refusal, position(expr));
    }
  }

  private @Nullable Object constant(CelConstant constant, int offset) {
    return switch (constant.getKind()) {
      case BOOLEAN_VALUE -> constant.booleanValue();
      case INT64_VALUE -> constant.int64Value();
      case UINT64_VALUE -> {
        declarations.addUnsignedLiteral();
        yield Casts.asUint(new BigDecimal(constant.uint64Value().bigIntegerValue()));
      }
      case DOUBLE_VALUE -> numbers.unrounded(constant.doubleValue(), offset);
      case STRING_VALUE -> constant.stringValue();
      case BYTES_VALUE -> constant.bytesValue().toByteArray();
      default -> null;
    };
  }

  private Node identifier(String name) {
    if (variables.contains(name)) {
      return new Node.Variable(name);
    }
    // A leading dot reaches past the variables of macros.
    String global = name.startsWith(".") ? name.substring(1) : name;
    declarations.addVariable(global);
    return switch (global) {
      case "record" -> new Node.Input();
      case "meta" -> new Node.MetaField(null);
      default -> uses.select(new Node.Input(), global, hidesNames);
    };
  }

  private Node select(CelExpr.CelSelect select) {
    Node operand = lower(select.operand());
    if (select.testOnly()) {
      uses.markTested(operand, select.field());
      return new Node.Has(uses.select(operand, select.field(), hidesNames));
    }
    return operand.equals(new Node.MetaField(null)) && MetaValues.has(select.field())
        ? new Node.MetaField(select.field())
        : uses.select(operand, select.field(), hidesNames);
  }

  private Node call(CelExpr expr) {
    String name = expr.call().function();
    if (name.equals("_-_") || name.equals("_/_")) {
      checkSeparator(expr);
    }
    List<CelExpr> operands = new ArrayList<>(expr.call().args());
    CelExpr target = expr.call().target().orElse(null);
    if (target != null && NAMESPACES.contains(nameOf(target))) {
      name = nameOf(target) + "." + name;
    } else if (target != null) {
      operands.addFirst(target);
    }
    boolean takesPadded = TAKING_PADDED.contains(name);
    List<Node> arguments = new ArrayList<>();
    for (CelExpr operand : operands) {
      arguments.add(
          takesPadded && isInteger(operand)
              ? new Node.Constant(operand.constant().int64Value())
              : lower(operand));
    }
    if (name.equals("@in") && arguments.getFirst() instanceof Node.Constant(String key)) {
      uses.markTested(arguments.getLast(), key);
    }
    Node call = operation(expr, name, typeNames.resolve(name, arguments));
    declarations.addCall(name, operands.size() > expr.call().args().size(), operands.size());
    return call;
  }

  private void checkSeparator(CelExpr operator) {
    try {
      numbers.refuseSeparator(
          offsetOf(operator), operator.call().args().stream().allMatch(Lowering::isInteger));
    } catch (WeirException refusal) {
      throw Failures.asConfiguration(refusal, position(operator));
    }
  }

  private static boolean isInteger(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.CONSTANT
        && expr.constant().getKind() == CelConstant.Kind.INT64_VALUE;
  }

  private Node operation(CelExpr expr, String name, List<Node> arguments) {
    return switch (name) {
      case "_&&_", "_||_" -> new Node.Logic(name.equals("_||_"), arguments);
      case "_?_:_" -> new Node.Conditional(arguments.get(0), arguments.get(1), arguments.get(2));
      case "_==_" -> equality(expr, arguments.get(0), arguments.get(1));
      case "_!=_" -> apply(expr, "!_", List.of(equality(expr, arguments.get(0), arguments.get(1))));
      case "_<_", "_<=_", "_>_", "_>=_" ->
          apply(expr, name, List.of(apply(expr, "@compare", arguments)));
      case "_[_]" ->
          arguments.get(1) instanceof Node.Constant(String key)
              ? uses.select(arguments.get(0), key, hidesNames)
              : apply(expr, name, arguments);
      case "math.greatest", "math.least" ->
          apply(expr, name, arguments.size() > 1 ? List.of(list(arguments)) : arguments);
      default -> apply(expr, name, arguments);
    };
  }

  private Node equality(CelExpr expr, Node left, Node right) {
    Node nothing = new Node.Constant(null);
    if (left.equals(nothing) || right.equals(nothing)) {
      return apply(expr, "@isNull", List.of(left.equals(nothing) ? right : left));
    }
    return apply(expr, "_==_", List.of(left, right));
  }

  private Node apply(CelExpr expr, String name, List<Node> arguments) {
    try {
      Builtin function = Builtins.find(name, arguments.size());
      function.checkConstants(arguments);
      return fold(new Node.Call(function, arguments));
    } catch (WeirException refusal) {
      throw Failures.asConfiguration(refusal, position(expr));
    }
  }

  private static Node fold(Node.Call call) {
    @Nullable Object[] values = constants(call.arguments());
    if (values == null || NEVER_FOLDED.contains(call.function().name())) {
      return call;
    }
    try {
      return new Node.Constant(call.invoke(values));
    } catch (WeirException failure) {
      if (call.function().readsLiterals()) {
        throw failure;
      }
      // It fails only the records that reach it.
      return call;
    }
  }

  private static Node list(List<Node> elements) {
    @Nullable Object[] values = constants(elements);
    return values == null ? new Node.ListOf(elements) : new Node.Constant(Literals.list(values));
  }

  private Node map(CelExpr expr) {
    List<Node> parts = new ArrayList<>();
    for (CelExpr.CelMap.Entry entry : expr.map().entries()) {
      parts.add(lower(entry.key()));
      parts.add(lower(entry.value()));
    }
    @Nullable Object[] values = constants(parts);
    try {
      return values == null ? new Node.MapOf(parts) : new Node.Constant(Literals.map(values));
    } catch (WeirException refusal) {
      throw Failures.asConfiguration(refusal, position(expr));
    }
  }

  private static @Nullable Object @Nullable [] constants(List<Node> nodes) {
    @Nullable Object[] values = new Object[nodes.size()];
    for (int i = 0; i < values.length; i++) {
      if (!(nodes.get(i) instanceof Node.Constant constant)) {
        return null;
      }
      values[i] = constant.value();
    }
    return values;
  }

  /** cel-java has expanded the macro into a fold, whose step tells which one it was. */
  private Node loop(CelExpr.CelComprehension fold) {
    Node range = lower(fold.iterRange());
    String variable = fold.iterVar();
    CelExpr.CelCall step = fold.loopStep().call();
    List<CelExpr> parts = step.args();
    declarations.addCall("_+_", false, 2);
    variables.push(variable);
    typeNames.enter(variable, range);
    Node.Loop loop =
        switch (step.function()) {
          case "_&&_" -> new Node.Loop(Node.Macro.ALL, variable, range, lower(parts.get(1)), TRUE);
          case "_||_" ->
              new Node.Loop(Node.Macro.EXISTS, variable, range, lower(parts.get(1)), TRUE);
          case "_+_" -> new Node.Loop(Node.Macro.COLLECT, variable, range, TRUE, appended(step));
          default -> {
            Node condition = lower(parts.get(0));
            yield fold.accuInit().getKind() == CelExpr.ExprKind.Kind.LIST
                ? new Node.Loop(
                    Node.Macro.COLLECT, variable, range, condition, appended(parts.get(1).call()))
                : new Node.Loop(Node.Macro.EXISTS_ONE, variable, range, condition, TRUE);
          }
        };
    variables.pop();
    return new Node.Loop(
        loop.macro(), variable, typeNames.leave(variable, range), loop.condition(), loop.result());
  }

  private Node appended(CelExpr.CelCall addition) {
    return lower(addition.args().get(1).list().elements().getFirst());
  }

  private static String nameOf(CelExpr expr) {
    return expr.getKind() == CelExpr.ExprKind.Kind.IDENT ? expr.ident().name() : "";
  }

  private WeirException invalid(CelExpr expr, String reason) {
    return Errors.CONFIGURATION_INVALID.because(reason + position(expr));
  }

  /** In code points. */
  private int offsetOf(CelExpr expr) {
    return tree.getSource().getPositionsMap().getOrDefault(expr.id(), 0);
  }

  private String position(CelExpr expr) {

    String before = source.substring(0, Math.clamp(offsetOf(expr), 0, source.length()));
    return Syntax.at(
        (int) (before + ".").lines().count(), before.length() - before.lastIndexOf('\n'));
  }
}
