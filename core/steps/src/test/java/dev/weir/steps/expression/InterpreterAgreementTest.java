package dev.weir.steps.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelOptions;
import dev.cel.common.types.CelType;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.type.Field;
import dev.weir.api.type.Row;
import dev.weir.api.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compiled code gives what cel-java's interpreter gives, and fails where it fails. */
final class InterpreterAgreementTest {
  private static final String FAILURE = "<failure>";

  private static final CelOptions OPTIONS =
      CelOptions.current()
          .enablePrattParser(true)
          .enableHeterogeneousNumericComparisons(true)
          .build();

  private static final Type.Struct SCHEMA =
      Type.Struct.of(
          Field.of("i", Type.INT64),
          Field.of("j", Type.INT64),
          Field.of("d", Type.FLOAT64),
          Field.of("e", Type.FLOAT64),
          Field.of("b", Type.BOOL),
          Field.of("s", Type.TEXT),
          Field.of("t", Type.TEXT),
          Field.of("l", new Type.ListOf(Type.INT64, false)),
          Field.of("w", new Type.ListOf(Type.TEXT, false)),
          Field.of("m", new Type.MapOf(Type.TEXT, Type.INT64, false)),
          Field.of("at", new Type.Timestamp(9)),
          Field.of("span", Type.DURATION));

  @Test
  void randomExpressionsAgreeInValueFailureAndType() throws Exception {
    Cel cel = reference();
    RandomExpressions random = new RandomExpressions(new Random(20_240_229));
    List<String> disagreements = new ArrayList<>();
    int failures = 0;
    for (int i = 0; i < 1_200; i++) {
      String source = random.next();
      CelAbstractSyntaxTree checked = cel.compile(source).getAst();
      CelRuntime.Program program = cel.createProgram(checked);
      Expression expression = Expression.parse(source);
      Type type = expression.check(SCHEMA).type();
      // cel-java knows less about math.greatest, and Weir about a constant list that is empty.
      if (!(celType(type) + " " + checked.getResultType()).contains("dyn")) {
        assertThat(celType(type)).as(source).isEqualTo(checked.getResultType());
      }
      Evaluator evaluator = expression.newEvaluator(() -> null);
      for (int j = 0; j < 4; j++) {
        Map<String, Object> fields = random.nextFields();
        Object expected = interpret(program, fields);
        Object actual = run(evaluator, fields);
        failures += FAILURE.equals(expected) ? 1 : 0;
        if (!expected.equals(actual)) {
          disagreements.add(source + " on " + fields + " is " + actual + ", not " + expected);
          break;
        }
      }
    }
    assertThat(disagreements).isEmpty();
    assertThat(failures).isBetween(200, 2_000);
  }

  private static Object interpret(CelRuntime.Program program, Map<String, Object> fields) {
    try {
      return program.eval(fields);
    } catch (CelEvaluationException _) {
      return FAILURE;
    }
  }

  private static Object run(Evaluator evaluator, Map<String, Object> fields) {
    try {
      return evaluator.evaluate(Row.copyOf(fields));
    } catch (WeirException failure) {
      assertThat(failure.descriptor())
          .isIn(Errors.VALUE_INVALID, Errors.FIELD_MISSING, ExpressionErrors.DIVISION_BY_ZERO);
      return FAILURE;
    }
  }

  private static Cel reference() {
    var builder =
        CelFactory.plannerCelBuilder()
            .setOptions(OPTIONS)
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(CelExtensions.strings(), CelExtensions.math())
            .addRuntimeLibraries(CelExtensions.strings(), CelExtensions.math());
    for (Field field : SCHEMA.fields()) {
      builder = builder.addVar(field.name(), celType(field.type()));
    }
    return builder.build();
  }

  private static CelType celType(Type type) {
    return switch (type) {
      case Type.Int _ -> SimpleType.INT;
      case Type.Timestamp _ -> SimpleType.TIMESTAMP;
      case Type.ListOf list -> ListType.create(celType(list.element()));
      case Type.MapOf map -> MapType.create(celType(map.key()), celType(map.value()));
      case Type.Simple.BOOL -> SimpleType.BOOL;
      case Type.Simple.FLOAT64 -> SimpleType.DOUBLE;
      case Type.Simple.TEXT -> SimpleType.STRING;
      case Type.Simple.DURATION -> SimpleType.DURATION;
      default -> SimpleType.DYN;
    };
  }
}
