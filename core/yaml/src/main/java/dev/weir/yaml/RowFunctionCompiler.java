package dev.weir.yaml;

import dev.weir.api.error.WeirException;
import dev.weir.api.sink.RowFunction;

/** Reads settings that are expressions. The module of steps has the language, as a service. */
public interface RowFunctionCompiler {
  /** Throws a {@link WeirException} if the text is no expression of a row. */
  RowFunction compile(Node.Scalar source);
}
