package dev.weir.yaml;

import dev.weir.api.error.Errors;
import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowFunction;
import java.util.ServiceLoader;

/** Reads settings that are expressions. The module of steps has the language, as a service. */
public interface RowFunctionCompiler {
  /** Throws a {@link WeirException} if the text is no expression of a row. */
  RowFunction compile(Node.Scalar source);

  /** The one that {@code weir-steps} brings. */
  static RowFunctionCompiler onClassPath() {
    return ServiceLoader.load(RowFunctionCompiler.class, RowFunctionCompiler.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                Errors.CONFIGURATION_INVALID.because(
                    "an expression needs weir-steps on the class path"));
  }
}
