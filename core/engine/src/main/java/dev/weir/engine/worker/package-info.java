/**
 * One worker thread: it polls its lanes, decodes, runs the chain, encodes and commits. It shares
 * nothing, and hears from the coordinator through its mailbox.
 */
@NullMarked
package dev.weir.engine.worker;

import org.jspecify.annotations.NullMarked;
