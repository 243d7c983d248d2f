/**
 * CEL expressions over rows. {@code ExpressionParser} turns cel-java's tree into {@code Expr}s,
 * {@code TypeChecker} checks them against a schema, and {@code ExpressionCompiler} compiles them
 * into calls of the ordinary static methods that {@code Builtins} lists.
 *
 * <p>Threads may share an {@link dev.weir.steps.expression.Expression}. An {@link
 * dev.weir.steps.expression.Evaluator} belongs to one worker.
 */
@NullMarked
package dev.weir.steps.expression;

import org.jspecify.annotations.NullMarked;
