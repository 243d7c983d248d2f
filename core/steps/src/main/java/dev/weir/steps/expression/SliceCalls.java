package dev.weir.steps.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.api.format.Tape;
import dev.weir.binding.bytecode.Code;
import dev.weir.binding.fused.Value;
import dev.weir.binding.fused.Variable;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Emits the calls that {@link SliceFunctions} can do on a text's bytes, with no string. */
final class SliceCalls {
  private SliceCalls() {}

  /**
   * Returns null, and emits nothing, if the call is not one of those.
   *
   * @param plain emits the call for a first argument that turns out not to be a slice
   */
  static @Nullable Operand emit(
      MethodEmitter code,
      Expr.Call call,
      List<Operand> arguments,
      Function<List<Operand>, Operand> plain) {
    if (!(arguments.getFirst() instanceof Operand.Tagged(Value text)
        && text.kinds().has(Tape.TEXT))) {
      return null;
    }
    Code function = functionOf(code, call.function().name(), arguments);
    if (function == null) {
      return null;
    }
    CodeBuilder builder = code.builder();
    Variable result = new Variable(builder);
    Label other = builder.newLabel();
    Label end = builder.newLabel();
    text.jumpUnlessTag(builder, Tape.TEXT, other);
    Code.of(text.tape(), text.bits(), function).emit(builder);
    if (arguments.size() == 1) {
      Operand slice = code.save(Long.class);
      result.assign(text.textAt(_ -> slice.push(code, Long.class)));
    } else {
      result.assign(code.save(Boolean.class).toValue(code));
    }
    builder.goto_(end).labelBinding(other);
    Value rest = text.without(Tape.TEXT);
    if (rest.kinds().tags() != 0) {
      List<Operand> others = new ArrayList<>(arguments);
      others.set(0, new Operand.Tagged(rest));
      result.assign(plain.apply(others).toValue(code));
    }
    builder.labelBinding(end);
    return new Operand.Tagged(result.value());
  }

  /** The code that takes a tape and a slice from the stack, and pushes the result. */
  private static @Nullable Code functionOf(
      MethodEmitter code, String name, List<Operand> arguments) {
    Object literal = arguments.getLast() instanceof Operand.Constant(Object value) ? value : null;
    byte[] bytes = bytesOf(literal);
    return switch (name) {
      case "upperAscii", "lowerAscii" -> Code.call(SliceFunctions.class, name, 2);
      case "_==_", "startsWith", "endsWith", "contains" ->
          bytes != null
              ? Code.of(
                  code.hidden().constant(byte[].class, bytes),
                  Code.call(SliceFunctions.class, name.equals("_==_") ? "equal" : name, 3))
              : null;
      case "@in" ->
          literal instanceof List<?> list && list.stream().allMatch(each -> bytesOf(each) != null)
              ? Code.of(
                  code.hidden()
                      .constant(
                          byte[][].class,
                          list.stream().map(SliceCalls::bytesOf).toArray(byte[][]::new)),
                  Code.call(SliceFunctions.class, "in", 3))
              : null;
      default -> null;
    };
  }

  /** The UTF-8 of a literal, or null unless it is a valid text. */
  private static byte @Nullable [] bytesOf(@Nullable Object literal) {
    return literal instanceof String text && UTF_8.newEncoder().canEncode(text)
        ? text.getBytes(UTF_8)
        : null;
  }
}
