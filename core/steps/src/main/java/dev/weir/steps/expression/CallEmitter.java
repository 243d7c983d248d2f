package dev.weir.steps.expression;

import static dev.weir.binding.bytecode.Bytecode.boxed;

import dev.weir.api.chain.TextMemo;
import dev.weir.binding.fused.Variable;
import java.lang.classfile.Label;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Emits a call. If the classes of the arguments are unknown, the call site tests for the most
 * common ones inline, so that the JIT profiles each site separately. The rest go through {@link
 * Expr.Call#invoke}.
 */
final class CallEmitter {
  /** All calls of an expression share these, as the JIT compiles no method of over 8,000 bytes. */
  private static final int TESTS_PER_EXPRESSION = 120;

  private static final int TESTS_PER_CALL = 12;

  private final MethodEmitter code;
  private final int maxTests;

  CallEmitter(MethodEmitter code, int calls) {
    this.code = code;
    this.maxTests = Math.min(TESTS_PER_CALL, TESTS_PER_EXPRESSION / Math.max(calls, 1));
  }

  Operand emit(Expr.Call call, List<Operand> arguments) {
    if (call.function().name().equals("@isNull")
        && arguments.getFirst() instanceof Operand.Tagged(var value)) {
      value.isNull().emit(code.builder());
      return code.save(Boolean.class);
    }
    Operand onBytes = SliceCalls.emit(code, call, arguments, others -> emitPlain(call, others));
    return onBytes == null ? emitPlain(call, arguments) : onBytes;
  }

  private Operand emitPlain(Expr.Call call, List<Operand> arguments) {
    List<Class<?>> classes = new ArrayList<>();
    arguments.forEach(argument -> classes.add(argument.type()));
    List<Overload> candidates =
        call.function().candidates(classes).stream()
            .filter(overload -> mayTake(overload, arguments))
            .toList();
    Class<?> type = Builtin.resultOf(candidates);
    boolean mayBeNumber = candidates.stream().anyMatch(overload -> overload.result() == Long.class);
    if (type != Object.class || !mayBeNumber || maxTests == 0) {
      Operand.Local result = code.newLocal(type);
      emitDispatch(call, arguments, candidates, from -> result.store(code, from));
      return result;
    }
    Variable result = new Variable(code.builder());
    emitDispatch(call, arguments, candidates, from -> result.assign(code.save(from).toValue(code)));
    return new Operand.Tagged(result.value());
  }

  private static boolean mayTake(Overload overload, List<Operand> arguments) {
    return IntStream.range(0, arguments.size())
        .allMatch(i -> arguments.get(i).mayBe(overload.classes().get(i)));
  }

  /** {@code store} takes the result from the stack, given its class. */
  private void emitDispatch(
      Expr.Call call,
      List<Operand> arguments,
      List<Overload> candidates,
      Consumer<Class<?>> store) {
    List<Class<?>> classes = arguments.stream().<Class<?>>map(Operand::type).toList();
    Label end = code.builder().newLabel();
    for (int i = 0; i < candidates.size(); i++) {
      Overload overload = candidates.get(i);
      // An overload that always matches comes last, and applies only if all others were tested.
      if (overload.alwaysAccepts(classes) && i <= maxTests) {
        emitInvocation(overload, arguments, store);
        code.builder().labelBinding(end);
        return;
      }
      if (i < maxTests) {
        emitAttempt(overload, arguments, store, end);
      }
    }
    code.pushConstant(call, Expr.Call.class);
    code.pushArray(arguments).call(Expr.Call.class, "invoke");
    if (!candidates.isEmpty() && candidates.size() <= maxTests) {
      // All overloads were tested, so the call has thrown its error.
      code.builder().aconst_null().athrow();
    } else {
      store.accept(Object.class);
    }
    code.builder().labelBinding(end);
  }

  private void emitAttempt(
      Overload overload, List<Operand> arguments, Consumer<Class<?>> store, Label end) {
    Label next = code.builder().newLabel();
    for (int i = 0; i < arguments.size(); i++) {
      if (overload.needsTest(i, arguments.get(i).type())) {
        arguments.get(i).jumpUnless(code, overload.classes().get(i), next);
      }
    }
    emitInvocation(overload, arguments, store);
    code.builder().goto_(end).labelBinding(next);
  }

  private void emitInvocation(
      Overload overload, List<Operand> arguments, Consumer<Class<?>> store) {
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
    store.accept(overload.result());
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

  /** True if promoting this constant cannot fail. Text constants were checked during parsing. */
  private static boolean isSafe(@Nullable Object constant) {
    return constant instanceof String
        || (constant instanceof Number number && Double.isFinite(number.doubleValue()));
  }

  /** The function, if it takes one text and costs more than a cache lookup. */
  private static @Nullable Function<String, String> memoized(Overload overload) {
    if (!overload.classes().equals(List.of(String.class))) {
      return null;
    }
    return switch (overload.method().getName()) {
      case "upperAscii" -> TextFunctions::upperAscii;
      case "lowerAscii" -> TextFunctions::lowerAscii;
      case "sha256" -> EncodingFunctions::sha256;
      default -> null;
    };
  }
}
