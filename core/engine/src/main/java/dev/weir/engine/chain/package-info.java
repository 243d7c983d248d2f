/**
 * Runs the stages between decoding and the sinks: one operator for each stage, which calls the
 * next. A chain belongs to one worker thread.
 *
 * <p>The classes named {@code *Operator} are templates. Each stage runs a hidden copy of its
 * template, so that each call site sees one receiver class and the JIT inlines it, whatever else
 * the JVM has run. So that it can be copied, a template is not a record, has no lambdas or nested
 * classes, and never refers to its own class.
 */
@NullMarked
package dev.weir.engine.chain;

import org.jspecify.annotations.NullMarked;
