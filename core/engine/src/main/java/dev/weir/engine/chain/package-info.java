/**
 * Runs the stages between decoding and the sinks: one operator for each stage, which calls the
 * next. A chain belongs to one worker thread.
 */
@NullMarked
package dev.weir.engine.chain;

import org.jspecify.annotations.NullMarked;
