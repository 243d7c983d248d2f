/**
 * The running form of a chain: one object per stage, each calling the next. A chain belongs to one
 * worker thread.
 *
 * <p>The classes named {@code *Operator} are templates. Each stage runs a hidden copy of its own,
 * so that its calls see one receiver and are inlined whatever else the JVM has run. A template has
 * no lambdas or nested classes, and never names itself.
 */
@NullMarked
package dev.weir.engine.chain;

import org.jspecify.annotations.NullMarked;
