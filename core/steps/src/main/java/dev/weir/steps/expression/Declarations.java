package dev.weir.steps.expression;

import dev.cel.checker.CelChecker;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelVarDecl;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.OpaqueType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Declares to cel-java's type checker the names that one expression uses: its fields, as {@code
 * dyn}, and Weir's overloads of its functions. Declaring only these keeps start-up short.
 */
final class Declarations {
  private static final CelType DYN = SimpleType.DYN;
  private static final Set<String> COMPARISONS = Set.of("_<_", "_<=_", "_>_", "_>=_");
  private static final Set<String> UNTYPED = Set.of("math.greatest", "math.least", "_[_]");

  private record Call(String name, boolean hasReceiver, int arity) {}

  private final Set<Call> calls = new HashSet<>();
  private final Set<String> variables = new HashSet<>();
  private final Map<String, Map<String, CelOverloadDecl>> functions = new HashMap<>();
  private boolean hasUnsigned;

  Declarations() {
    // The operators that macros expand into, and those that are not in Builtins.
    add("@not_strictly_false", false, SimpleType.BOOL, List.of(SimpleType.BOOL));
    add("!_", false, SimpleType.BOOL, List.of(SimpleType.BOOL));
    add("_&&_", false, SimpleType.BOOL, List.of(SimpleType.BOOL, SimpleType.BOOL));
    add("_||_", false, SimpleType.BOOL, List.of(SimpleType.BOOL, SimpleType.BOOL));
    add("_==_", false, SimpleType.BOOL, List.of(DYN, DYN));
    add("_!=_", false, SimpleType.BOOL, List.of(DYN, DYN));
    add("_?_:_", false, DYN, List.of(SimpleType.BOOL, DYN, DYN));
  }

  void addVariable(String name) {
    variables.add(name);
  }

  void addCall(String name, boolean hasReceiver, int arity) {
    if (!functions.containsKey(name)) {
      calls.add(new Call(name, hasReceiver, arity));
    }
  }

  /**
   * Weir treats {@code 1u} as an int and cel-java does not, so the expression's functions are
   * declared untyped.
   */
  void addUnsignedLiteral() {
    hasUnsigned = true;
  }

  private void declare(String name, boolean hasReceiver, int arity) {
    boolean isComparison = COMPARISONS.contains(name);
    if (hasUnsigned || UNTYPED.contains(name)) {
      add(name, hasReceiver, DYN, Collections.nCopies(arity, DYN));
      return;
    }
    for (Overload overload : Builtins.find(isComparison ? "@compare" : name, arity).overloads()) {
      CelType result = isComparison ? SimpleType.BOOL : typeOf(overload.result());
      add(name, hasReceiver, result, typesOf(overload));
    }
  }

  @SuppressWarnings("deprecation") // This way loads none of the standard declarations.
  CelChecker newChecker(CelOptions options) {
    calls.forEach(call -> declare(call.name(), call.hasReceiver(), call.arity()));
    List<CelFunctionDecl> declared = new ArrayList<>();
    functions.forEach(
        (name, overloads) ->
            declared.add(
                CelFunctionDecl.newFunctionDeclaration(name, List.copyOf(overloads.values()))));
    return CelCompilerFactory.standardCelCheckerBuilder()
        .setOptions(options)
        .setStandardEnvironmentEnabled(false)
        .addVarDeclarations(
            variables.stream().map(name -> CelVarDecl.newVarDeclaration(name, DYN)).toList())
        .addFunctionDeclarations(declared)
        .build();
  }

  private void add(String name, boolean hasReceiver, CelType result, List<CelType> parameters) {
    String id = name + hasReceiver + parameters.stream().map(CelType::name).toList();
    functions
        .computeIfAbsent(name, _ -> new LinkedHashMap<>())
        .computeIfAbsent(
            id,
            _ ->
                hasReceiver
                    ? CelOverloadDecl.newMemberOverload(id, result, parameters)
                    : CelOverloadDecl.newGlobalOverload(id, result, parameters));
  }

  private static List<CelType> typesOf(Overload overload) {
    return overload.classes().stream().map(Declarations::typeOf).toList();
  }

  private static CelType typeOf(Class<?> type) {
    // A wide integer computes as a decimal.
    String name = CelTypes.name(type == BigInteger.class ? BigDecimal.class : type);
    return switch (name) {
      case "dyn" -> DYN;
      case "bool" -> SimpleType.BOOL;
      case "int" -> SimpleType.INT;
      case "double" -> SimpleType.DOUBLE;
      case "string" -> SimpleType.STRING;
      case "bytes" -> SimpleType.BYTES;
      case "list" -> ListType.create(DYN);
      case "map" -> MapType.create(DYN, DYN);
      default -> OpaqueType.create(name);
    };
  }
}
