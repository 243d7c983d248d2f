/**
 * The worker threads. Each one fetches from its lanes, decodes, runs the chain, hands records to
 * its outputs, and commits. {@link dev.weir.engine.worker.ReaderSession} is the loop. Workers share
 * no state, and hear from the coordinator through their mailboxes.
 *
 * <p>{@link dev.weir.engine.worker.InputMode} and {@link dev.weir.engine.worker.Routing} are the
 * edges at which other kinds of run plug in.
 */
@NullMarked
package dev.weir.engine.worker;

import org.jspecify.annotations.NullMarked;
