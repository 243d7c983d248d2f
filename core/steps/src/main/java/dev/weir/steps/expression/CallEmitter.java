package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.boxed;

import dev.weir.api.chain.TextMemo;
import java.lang.classfile.Label;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Emits a call. Where the classes of its arguments are not known, the site tests for the commonest
 * ones itself, so that the JIT sees which occur here; others go through {@link Node.Call#invoke}.
 */
final class CallEmitter {
  /** The JIT skips a method of over 8,000 bytes, so all the calls share this many tests. */
  private static final int TESTS_PER_EXPRESSION = 120;

  private static final int TESTS_PER_CALL = 12;

  private final Code code;
  private final int maxTests;

  CallEmitter(Code code, int calls) {
    this.code = code;
    this.maxTests = Math.min(TESTS_PER_CALL, TESTS_PER_EXPRESSION / Math.max(calls, 1));
  }

  Operand emit(Node.Call call, List<Operand> arguments) {
    List<Class<?>> classes = new ArrayList<>();
    arguments.forEach(argument -> classes.add(argument.type()));
    List<Overload> candidates = call.function().candidates(classes);
    Class<?> type = Builtin.resultOf(candidates);
    boolean mayBeNumber = candidates.stream().anyMatch(overload -> overload.result() == Long.class);
    Operand.Target result =
        type == Object.class && mayBeNumber && maxTests > 0
            ? Operand.Tagged.allocate(code)
            : code.newLocal(type);
    Label end = code.builder().newLabel();
    for (int i = 0; i < candidates.size(); i++) {
      Overload overload = candidates.get(i);
      // A sure overload is the last, and right only if all before it have been ruled out.
      if (overload.surelyTakes(classes) && i <= maxTests) {
        emitInvocation(overload, arguments, result);
        code.builder().labelBinding(end);
        return result;
      }
      if (i < maxTests) {
        emitAttempt(overload, arguments, result, end);
      }
    }
    code.pushConstant(call, Node.Call.class);
    code.pushArray(arguments);
    code.call(Node.Call.class, "invoke");
    result.store(code, Object.class);
    code.builder().labelBinding(end);
    return result;
  }

  private void emitAttempt(
      Overload overload, List<Operand> arguments, Operand.Target result, Label end) {
    Label next = code.builder().newLabel();
    for (int i = 0; i < arguments.size(); i++) {
      if (overload.needsTest(i, arguments.get(i).type())) {
        arguments.get(i).jumpUnless(code, overload.classes().get(i), next);
      }
    }
    emitInvocation(overload, arguments, result);
    code.builder().goto_(end).labelBinding(next);
  }

  private void emitInvocation(Overload overload, List<Operand> arguments, Operand.Target result) {
    Function<String, String> memoized = memoized(overload);
    if (memoized != null) {
      code.pushState(TextMemo.class, _ -> new TextMemo<>(memoized));
    }
    for (int i = 0; i < arguments.size(); i++) {
      pushArgument(overload, i, arguments.get(i));
    }
    if (memoized != null) {
      code.call(TextMemo.class, "apply");
      code.convert(Object.class, String.class);
    } else {
      code.call(overload.method());
    }
    result.store(code, overload.result());
  }

  private void pushArgument(Overload overload, int index, Operand argument) {
    Method promotion = overload.promotion(index);
    if (promotion != null && argument instanceof Operand.Constant(Object value) && isSafe(value)) {
      code.pushConstant(overload.promote(index, value), boxed(promotion.getReturnType()));
      return;
    }
    argument.push(code, overload.classes().get(index));
    if (promotion != null) {
      code.call(promotion);
    }
  }

  /** Whether promoting a constant cannot fail. Texts were tried when they were parsed. */
  private static boolean isSafe(@Nullable Object constant) {
    return constant instanceof String
        || (constant instanceof Number number && Double.isFinite(number.doubleValue()));
  }

  /** The functions of one text that cost more than looking their result up. */
  private static @Nullable Function<String, String> memoized(Overload overload) {
    if (!overload.classes().equals(List.of(String.class))) {
      return null;
    }
    return switch (overload.method().getName()) {
      case "upperAscii" -> TextFunctions::upperAscii;
      case "lowerAscii" -> TextFunctions::lowerAscii;
      case "sha256" -> Encodings::sha256;
      default -> null;
    };
  }
}
